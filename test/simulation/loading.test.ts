import { expect, test } from 'vitest';
import { linkProject } from '../../src/engine/world/link-project.js';
import { Rig } from './rig.js';

const give = (componentClass: string) => ({
  type: 'AddComponents',
  components: [{ actorClass: 'Pawn', componentClass }],
});
const projectWith = (winter: object, definitions: object = {}) =>
  linkProject({ definitions, features: { Winter: { definitions: winter } } });
const WINTER = { actorClasses: { Yeti: {} }, componentClasses: { Fur: {}, Ski: {} }, actions: [give('Fur')] };

async function wintry() {
  const rig = new Rig(await projectWith(WINTER));
  rig.play({ type: 'activate', feature: 'Winter' });
  rig.play({ type: 'spawnActor', id: 'pawn', class: 'Pawn' });
  rig.play({ type: 'spawnActor', id: 'yeti', class: 'Yeti' });
  rig.takeEvents();
  return rig;
}

const heard = (rig: Rig) =>
  rig.takeEvents().map(({ type, data }) => [type, data.name ?? data.actor ?? data.feature]);

test('loading applies an action that is new, and never one that is recorded', async () => {
  const rig = await wintry();

  rig.reload({ linked: await projectWith({ ...WINTER, actions: [give('Ski'), give('Fur')] }) });
  expect(heard(rig)).toEqual([['component.added', 'Ski']]);

  rig.reload({ linked: await projectWith({ ...WINTER, actions: [give('Ski')] }) });
  expect(heard(rig)).toEqual([['component.removed', 'Fur']]);
});

test('a missing definition refuses the load and leaves the records intact', async () => {
  const rig = await wintry();
  const before = rig.snapshot();

  expect(rig.reload({ linked: await projectWith({}) })).toMatchObject({
    error: { code: 'unknown_reference', detail: expect.stringMatching(/"Yeti".*lower or deny Winter/) },
  });
  expect(rig.reload({ linked: await projectWith(WINTER) }).ok).toBe(true);
  expect(rig.snapshot()).toEqual(before);
});

test('a lowered feature whose definitions are gone is torn down by recorded ownership', async () => {
  const rig = await wintry();
  rig.active.clear();

  expect(rig.reload({ linked: await linkProject({}), lowered: ['Winter'] }).ok).toBe(true);
  expect(heard(rig)).toEqual([
    ['component.removed', 'Fur'],
    ['feature.removed', 'Winter'],
    ['actor.destroyed', 'yeti'],
  ]);
});

test('a class whose letter case has changed is still the same class', async () => {
  const spelt = (hero: string, fur: string) =>
    projectWith({}, { actorClasses: { [hero]: {} }, componentClasses: { [fur]: {} } });
  const request = { type: 'addComponentRequest', actorClass: 'hero', componentClass: 'fur' };
  const rig = new Rig(await spelt('Hero', 'Fur'));
  rig.play({ type: 'spawnActor', id: 'a', class: 'Hero' });
  rig.play({ ...request, id: 'old' });

  rig.reload({ linked: await spelt('HERO', 'FUR') });
  rig.play(request);

  expect(rig.read({ type: 'getComponentRequest', id: 'old' })).toMatchObject({ value: { matches: 1 } });
  expect(rig.read({ type: 'getActor', actor: 'a' })).toMatchObject({
    value: { components: [{ sources: [{}, {}] }] },
  });
});

test('a feature that only lingers has its registry rows after a load', async () => {
  const actions = [{ type: 'AddDataRegistry', registry: 'Loot', rows: { Chest: 5 } }];
  const rig = new Rig(await projectWith({ actions }));
  rig.play({ type: 'activate', feature: 'Winter' });
  rig.lingering.add('Winter');
  rig.play({ type: 'deactivate', feature: 'Winter' });

  rig.reload();

  expect(rig.read({ type: 'getRegistryRow', registry: 'Loot', row: 'Chest' })).toMatchObject({
    value: { value: 5 },
  });
});
