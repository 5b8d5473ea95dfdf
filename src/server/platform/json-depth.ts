import { refusal } from './errors.js';
import { flagOf } from './limits.js';

/** Runs before any schema, because a deep value would overflow a recursive parser's stack. */
export function checkDepth(value: unknown, limit: number): void {
  let level = [value].filter(isContainer);
  for (let depth = 1; level.length > 0; depth += 1) {
    if (depth > limit) {
      const message = `The JSON is nested deeper than the depth limit of ${limit} (${flagOf('maxJsonDepth')}).`;
      throw refusal('invalid_request', message, { errors: [{ path: '', message }] });
    }
    const next: object[] = [];
    for (const container of level) {
      for (const child of Object.values(container) as unknown[]) if (isContainer(child)) next.push(child);
    }
    level = next;
  }
}

function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !ArrayBuffer.isView(value);
}
