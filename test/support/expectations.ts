import { expect } from 'vitest';
import { PROBLEMS, problemSchema, type ProblemCode } from '../../src/protocol/problems.js';
import type { Json, Reply } from './client.js';

/** Checks that a reply is a whole problem document with this code, and returns it. */
export function expectProblem(reply: Reply, code: ProblemCode, detail: string | RegExp = /./): Json {
  const { status } = PROBLEMS[code];
  expect({ status: reply.status, body: reply.body }).toMatchObject({ status, body: { status, code } });
  expect(reply.headers['content-type']).toMatch(/^application\/problem\+json/);
  expect(problemSchema.parse(reply.body).detail).toMatch(detail);
  return reply.body;
}

/** Checks that a state request has arrived. */
export function expectArrival(reply: Reply, state: string, targetState = state): void {
  expect({ status: reply.status, body: reply.body }).toMatchObject({
    status: 200,
    body: { state, targetState, error: null },
  });
}

export function expectNoGap(events: readonly Json[], firstSeq: number = events[0].seq): void {
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => firstSeq + index));
}

/** The states that one feature entered. */
export function statesOf(events: readonly Json[], feature: string): string[] {
  return events
    .filter(({ type, data }) => type === 'feature.state-changed' && data.feature === feature)
    .map(({ data }) => data.to);
}

/** Each time that any feature entered one of these states, as `Door Loading`. */
export function entries(events: readonly Json[], ...states: string[]): string[] {
  return events
    .filter(({ type, data }) => type === 'feature.state-changed' && states.includes(data.to))
    .map(({ data }) => `${data.feature} ${data.to}`);
}
