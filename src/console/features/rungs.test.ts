import { expect, test } from 'vitest';
import { DESTINATION_STATES, ERROR_STATES, TRANSITION_STATES } from '../../engine/features/states.js';
import { toneOf } from '../targets/states.js';
import { positionOf } from './rungs.js';

test("each of the engine's steps and errors has its place on the ladder, and its colour", () => {
  for (const state of TRANSITION_STATES)
    expect([positionOf(state).step, toneOf(state)]).toEqual([state, 'warn']);
  for (const state of ERROR_STATES) {
    expect(TRANSITION_STATES).toContain(positionOf(state).step);
    expect(toneOf(state)).toBe('bad');
  }
  expect(positionOf('ErrorLoading')).toEqual({ reached: 3, step: 'Loading' });
});

test('a feature at rest has reached its own rung and those below', () => {
  expect(DESTINATION_STATES.map((state) => positionOf(state).reached)).toEqual([0, 0, 0, 1, 2, 3, 4, 5]);
  expect(DESTINATION_STATES.map(toneOf)).not.toContain('warn');
});
