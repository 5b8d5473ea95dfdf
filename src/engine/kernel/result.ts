/** An expected "no": a stable code, a sentence that names the cause, and any fields that help. */
export interface Refusal {
  readonly code: string;
  readonly detail: string;
  readonly [field: string]: unknown;
}

export interface Refused<Why = Refusal> {
  readonly ok: false;
  readonly error: Why;
}

export type Result<Value, Why = Refusal> = { readonly ok: true; readonly value: Value } | Refused<Why>;

/** Why something that was allowed to start did not finish. */
export interface Failure {
  readonly code: string;
  readonly message: string;
}

export function succeed<Value>(value: Value): Result<Value, never> {
  return { ok: true, value };
}

export function refuse(code: string, detail: string, fields?: Readonly<Record<string, unknown>>): Refused {
  return { ok: false, error: { ...fields, code, detail } };
}

export function mapResult<From, To>(result: Result<From>, map: (value: From) => To): Result<To> {
  return result.ok ? succeed(map(result.value)) : result;
}

/** Stops at the first refusal. */
export function allResults<Item, Value>(
  items: Iterable<Item>,
  attempt: (item: Item) => Result<Value>,
): Result<Value[]> {
  const values: Value[] = [];
  for (const item of items) {
    const result = attempt(item);
    if (!result.ok) return result;
    values.push(result.value);
  }
  return succeed(values);
}

/** For callers outside the engine, who expect an exception. The error carries the refusal's `code`. */
export function valueOf<Value>(result: Result<Value>): Value {
  if (result.ok) return result.value;
  throw Object.assign(new Error(result.error.detail), { code: result.error.code });
}

/** Project code may throw anything, even a value that cannot be turned into text. */
export function describeThrown(thrown: unknown): string {
  try {
    return thrown instanceof Error ? thrown.message : String(thrown);
  } catch {
    return 'a value that cannot be shown';
  }
}
