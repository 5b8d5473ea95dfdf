import { expect, test } from 'vitest';
import { at, range } from '../../../test/simulation/range.js';

async function tracking() {
  const scene = await range();
  for (const [index, id] of ['a', 'b', 'c'].entries()) scene.spawn(id, 'Actor', at(100 + 100 * index));
  scene.send('setTargetTracker', { preset: 'Nearest', interval: 1 });
  return { ...scene, changes: () => scene.heard('target.changed').map(({ target }) => target) };
}

test('a tracker looks at once and at each interval, and announces only changes', async () => {
  const { send, step, changes } = await tracking();
  step(2);
  send('updateActor', { actor: 'c', location: at(1) });
  step(0.9);
  expect(changes()).toEqual(['a']);
  step(0.1);
  send('removeTargetTracker');
  step(5);
  expect(changes()).toEqual(['c', null]);
});

test('a tracker whose target is destroyed goes straight to the next, and ends with its actor', async () => {
  const { send, step, changes } = await tracking();
  send('destroyActor', { actor: 'a' });
  send('destroyActor');
  send('destroyActor', { actor: 'b' });
  step(5);
  expect(changes()).toEqual(['a', 'b']);
});

test('of overrides, the highest priority wins, then the newest, and each goes with its target', async () => {
  const { send, changes } = await tracking();
  send('setTargetOverride', { tag: 'State.A', target: 'b', priority: 1 });
  send('setTargetOverride', { tag: 'State.B', target: 'c' });
  expect(changes()).toEqual(['a', 'b']);
  send('setTargetOverride', { tag: 'state.b', target: 'c', priority: 1 });
  send('destroyActor', { actor: 'c' });
  send('removeTargetOverride', { tag: 'State.A' });
  expect(changes()).toEqual(['c', 'b', 'a']);
});

test.for<[object, string]>([
  [{ type: 'setTargetTracker', preset: 'Nearest', interval: 0 }, 'invalid_request'],
  [{ type: 'setTargetTracker', preset: 'Nearest', interval: 1e300 }, 'invalid_request'],
  [{ type: 'setTargetTracker', preset: 'Gone', interval: 1 }, 'unknown_reference'],
  [{ type: 'setTargetOverride', tag: 'State.A', target: 'nobody' }, 'unknown_reference'],
  [{ type: 'setTargetOverride', tag: 'State.A', target: 'b', priority: NaN }, 'invalid_request'],
  [{ type: 'setTargetOverride', tag: 'State.A', target: 'b', actor: 'nobody' }, 'not_found'],
])('%j is refused with %s', async ([command, code]) => {
  const { world } = await tracking();
  const before = world.snapshot();
  expect(world.attempt({ type: '', actor: 'me', ...command })).toMatchObject({ error: { code } });
  expect(world.snapshot()).toEqual(before);
});
