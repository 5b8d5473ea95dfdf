import type jsep from 'jsep';
import { CURVES } from '../curves/curve-tables.js';
import type { Curve } from '../curves/curve.js';
import { didYouMean } from '../kernel/names.js';
import { TAGS } from '../tags/tag-name.js';
import { ATTRIBUTES, type FormulaScope, type Party } from './formula-scope.js';
import { BINARY_OPERATORS, MATH_FUNCTIONS, UNARY_OPERATORS } from './operators.js';
import { parseFormula, refuseAt, startOf } from './parser.js';

export type Formula = (scope: FormulaScope) => number;

/** Told of everything that a formula names. It gives the declared spellings. */
export interface FormulaNames {
  name(section: string, written: string, party?: Party): string;
  curve(name: string): Curve;
  /** `vars.x` is `x`; `level`, `stacks` and the like come with `isBuiltIn`. */
  variable(name: string, isBuiltIn: boolean): void;
}

const GAME_FUNCTIONS = ['setByCaller', 'curve', 'sourceHasTag', 'targetHasTag', 'random'];
const BUILT_IN_VARIABLES = ['level', 'stacks', 'distance'];

/** Turns a formula into closures, never into code. Throws an error that says what is wrong, and where. */
export function compileFormula(text: string, names: FormulaNames): Formula {
  return new Compiler(text, names).compile(parseFormula(text));
}

class Compiler {
  constructor(
    private readonly text: string,
    private readonly names: FormulaNames,
  ) {}

  compile(expression: jsep.Expression): Formula {
    const node = expression as jsep.CoreExpression;
    switch (node.type) {
      case 'Literal':
        return constantOf(node);
      case 'Identifier':
        return this.#identifier(node);
      case 'MemberExpression':
        return this.#member(node);
      case 'UnaryExpression': {
        const [operate, operand] = [
          UNARY_OPERATORS.get(node.operator) ?? refuseOperator(startOf(node), node.operator),
          this.compile(node.argument),
        ];
        return (scope) => operate(operand(scope));
      }
      case 'BinaryExpression':
        return this.#binary(node);
      case 'ConditionalExpression': {
        const [test, yes, no] = [
          this.compile(node.test),
          this.compile(node.consequent),
          this.compile(node.alternate),
        ];
        return (scope) => (test(scope) ? yes(scope) : no(scope));
      }
      case 'CallExpression':
        return this.#call(node);
      default: {
        const [, second] = (expression.body ?? expression.expressions ?? []) as jsep.Expression[];
        const hint = /\d,\d/.test(this.text) ? ' Decimals take a point, not a comma.' : '';
        return refuseAt(second ?? node, `Expected one expression. Is an operator missing?${hint}`);
      }
    }
  }

  #identifier(node: jsep.Identifier): Formula {
    const { name } = node;
    if (!BUILT_IN_VARIABLES.includes(name)) {
      const hint =
        didYouMean(name, BUILT_IN_VARIABLES) || ` An attribute is read as source.${name} or target.${name}.`;
      refuseAt(node, `"${name}" is not known.${hint}`);
    }
    this.names.variable(name, true);
    if (name === 'level') return (scope) => scope.level;
    return name === 'stacks' ? (scope) => scope.stacks : (scope) => scope.variable(name);
  }

  /** `source['Max Health']` reads a name that is not a plain word. */
  #member({ object, property, computed }: jsep.MemberExpression): Formula {
    const owner = nameOf(object);
    const field = computed ? textOf(property, `${owner}[…]`) : nameOf(property);
    if (owner === 'vars') {
      this.names.variable(field, false);
      return (scope) => scope.variable(field);
    }
    if (owner !== 'source' && owner !== 'target') {
      refuseAt(
        object,
        `Only source, target and vars have fields, and "${owner}" has none.${didYouMean(owner, ['source', 'target', 'vars'])}`,
      );
    }
    const attribute = this.names.name(ATTRIBUTES, field, owner);
    return (scope) => scope.attribute(owner, attribute);
  }

  #binary(node: jsep.BinaryExpression): Formula {
    const [left, right] = [this.compile(node.left), this.compile(node.right)];
    if (node.operator === '&&') return (scope) => Number(Boolean(left(scope) && right(scope)));
    if (node.operator === '||') return (scope) => Number(Boolean(left(scope) || right(scope)));
    const operate =
      BINARY_OPERATORS.get(node.operator) ??
      refuseOperator(this.text.lastIndexOf(node.operator, startOf(node.right) - 1), node.operator);
    return (scope) => operate(left(scope), right(scope));
  }

  #call(call: jsep.CallExpression): Formula {
    const name = nameOf(call.callee);
    const math = MATH_FUNCTIONS.get(name);
    if (!math) return this.#callGame(name, call);
    requireCount(name, call, math.least, math.most);
    const operands = call.arguments.map((operand) => this.compile(operand));
    return (scope) => math.compute(...operands.map((operand) => operand(scope)));
  }

  #callGame(name: string, call: jsep.CallExpression): Formula {
    if (!GAME_FUNCTIONS.includes(name))
      refuseAt(
        call,
        `There is no function "${name}".${didYouMean(name, [...MATH_FUNCTIONS.keys(), ...GAME_FUNCTIONS])}`,
      );
    if (name === 'random') {
      requireCount(name, call, 0, 0);
      return (scope) => scope.random();
    }
    requireCount(name, call, name === 'curve' ? 2 : 1, name.endsWith('HasTag') ? 1 : 2);
    const [first, second] = call.arguments;
    const subject = this.names.name(name === 'curve' ? CURVES : TAGS, textOf(first, name));
    const operand = second && this.compile(second);
    if (name === 'setByCaller') return (scope) => scope.setByCaller(subject, operand?.(scope));
    if (!operand)
      return (scope) => Number(scope.hasTag(name === 'sourceHasTag' ? 'source' : 'target', subject));
    const curve = this.names.curve(subject);
    return (scope) => curve(operand(scope));
  }
}

function constantOf(node: jsep.Literal): Formula {
  const { value, raw } = node;
  const number = typeof value === 'boolean' ? Number(value) : value;
  if (typeof number !== 'number' || !Number.isFinite(number))
    refuseAt(node, `${raw} is not a finite number.`);
  return () => number;
}

function nameOf(node: jsep.Expression): string {
  if (node.type === 'Identifier') return (node as jsep.Identifier).name;
  return refuseAt(node, 'Expected a plain name, as in source.Health or max(1, 2).');
}

function textOf(node: jsep.Expression | undefined, user: string): string {
  if (node?.type === 'Literal' && typeof node.value === 'string') return node.value;
  return refuseAt(node, `${user} takes a name in quotes.`);
}

function requireCount(name: string, call: jsep.CallExpression, least: number, most: number): void {
  const given = call.arguments;
  if (given.length >= least && given.length <= most) return;
  refuseAt(
    call,
    `${name} takes ${least === most ? least : `${least} to ${most}`} arguments, and has ${given.length}.`,
  );
}

function refuseOperator(index: number, operator: string): never {
  return refuseAt(
    index,
    `There is no operator ${operator}.${['^', '**'].includes(operator) ? ' Use pow(a, b).' : ''}`,
  );
}
