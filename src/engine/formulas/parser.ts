import * as jsepModule from 'jsep';
import type jsep from 'jsep';

const DEEPEST_NESTING = 64;

/** The parser's class, which the package exports and its types leave out. */
interface Parser {
  readonly expr: string;
  index: number;
  parse(): jsep.Expression;
  gobbleSpaces(): void;
  gobbleExpression(): jsep.Expression | false;
  gobbleToken(): jsep.Expression | false;
  throwError(message: string): never;
}

const { Jsep } = jsepModule as unknown as { Jsep: new (text: string) => Parser };

/** `index` counts from 0, and the message from 1. */
function errorAt(index: number, message: string): Error {
  return new Error(`At character ${index + 1}: ${message}`);
}

/** Notes where each operand starts, and keeps brackets from using up the stack. */
class LocatingParser extends Jsep {
  #depth = 0;

  override gobbleExpression(): jsep.Expression | false {
    return this.#nested(() => super.gobbleExpression());
  }

  override gobbleToken(): jsep.Expression | false {
    this.gobbleSpaces();
    const start = this.index;
    const node = this.#nested(() => super.gobbleToken());
    if (node) node.start ??= start;
    return node;
  }

  override throwError(message: string): never {
    throw errorAt(Math.min(this.index, this.expr.length), `${message}.`);
  }

  #nested<Value>(gobble: () => Value): Value {
    // Each level, and the formula itself, is both an expression and a token.
    if (++this.#depth > 2 * (DEEPEST_NESTING + 1))
      this.throwError(`A formula may nest ${DEEPEST_NESTING} deep`);
    const value = gobble();
    this.#depth -= 1;
    return value;
  }
}

/** Throws an error that says what is wrong, and where. */
export function parseFormula(text: string): jsep.Expression {
  return new LocatingParser(text).parse();
}

export function startOf(node: jsep.Expression | null | undefined): number {
  if (typeof node?.start === 'number') return node.start;
  const first = (node?.left ?? node?.test) as jsep.Expression | undefined;
  return first ? startOf(first) : 0;
}

export function refuseAt(place: jsep.Expression | number | undefined, message: string): never {
  throw errorAt(typeof place === 'number' ? place : startOf(place), message);
}
