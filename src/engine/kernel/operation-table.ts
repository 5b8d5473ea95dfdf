import type * as z from 'zod';
import type { Command } from './command.js';
import { compiledOnUse } from './compiled-schema.js';
import { quote } from './findings.js';
import { parseValue, type Issue } from './issues.js';
import { NameMap } from './name-map.js';
import { didYouMean } from './names.js';
import { isPlainObject } from './plain-data.js';
import type { Refused, Result } from './result.js';

export interface ParsedOperation<Operation> {
  readonly operation: Operation;
  readonly input: Record<string, unknown>;
}

/** Commands or queries, by their `type`. */
export class OperationTable<Operation extends Pick<Command, 'type' | 'schema' | 'shortcut'>> {
  readonly #byType: NameMap<{ readonly operation: Operation; readonly schema: () => z.ZodObject }>;

  constructor(readonly all: readonly Operation[]) {
    this.#byType = new NameMap(
      all.map((operation) => [operation.type, { operation, schema: compiledOnUse(operation.schema) }]),
    );
  }

  parse(given: unknown): Result<ParsedOperation<Operation>, Issue[]> {
    const whole = isPlainObject(given) ? given : {};
    const { type } = whole;
    if (typeof type !== 'string') return refuseType('Expected an object with a "type".');
    const found = this.#byType.get(type);
    if (!found)
      return refuseType(`There is no type ${quote(type)} here.${didYouMean(type, this.#byType.names())}`);
    const { operation, schema } = found;
    const input = operation.shortcut?.(whole);
    if (input) return { ok: true, value: { operation, input } };
    const { type: _type, ...fields } = whole;
    const parsed = parseValue(schema(), fields);
    return parsed.ok ? { ok: true, value: { operation, input: parsed.value } } : parsed;
  }
}

function refuseType(message: string): Refused<Issue[]> {
  return { ok: false, error: [{ path: ['type'], message }] };
}
