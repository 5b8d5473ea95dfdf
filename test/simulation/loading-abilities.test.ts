import { expect, test } from 'vitest';
import { linkProject } from '../../src/engine/world/link-project.js';
import { lasting, mod, projectOf } from './playground.js';
import { Rig } from './rig.js';

const waiting = (seconds: number) => ({
  activationOwnedTags: ['State.A'],
  steps: [{ type: 'WaitDelay', seconds }],
});
const linking = (definitions: Record<string, object>) => linkProject(projectOf(definitions));
const systemOf = (rig: Rig) => rig.read({ type: 'getAbilitySystem', actor: 'a' });

async function heroUnder(definitions: Record<string, object>) {
  const rig = new Rig(await linking(definitions));
  rig.play({ type: 'spawnActor', id: 'a', class: 'Hero' });
  return rig;
}

test('a running effect keeps the values that it captured', async () => {
  const rig = await heroUnder({ effects: { Aura: lasting(mod('Power', 5)) } });
  rig.play({ type: 'applyEffect', actor: 'a', effect: 'Aura' });

  rig.reload({ linked: await linking({ effects: { Aura: lasting(mod('Power', 100)) } }) });
  rig.play({ type: 'applyEffect', actor: 'a', effect: 'Aura' });

  expect(systemOf(rig)).toMatchObject({ value: { attributes: { Power: { current: 115 } } } });
});

test('only a running ability whose definition changed is cancelled', async () => {
  const rig = await heroUnder({ abilities: { Same: waiting(1), Changed: waiting(1) } });
  for (const ability of ['Same', 'Changed']) rig.play({ type: 'activateAbility', actor: 'a', ability });

  rig.reload({ linked: await linking({ abilities: { Same: waiting(1), Changed: waiting(2) } }) });

  expect(systemOf(rig)).toMatchObject({
    value: { tags: { 'State.A': 1 }, abilities: [{ active: true }, { active: false }] },
  });
});

test("stored values come under today's bounds, and new attributes are added", async () => {
  const rig = await heroUnder({});

  rig.reload({ linked: await linking({ attributes: { MaxHealth: { max: 40 } } }) });
  expect(systemOf(rig)).toMatchObject({ value: { attributes: { Health: { base: 40, current: 40 } } } });

  rig.reload({ linked: await linking({ attributes: { Luck: { initial: 3 } } }) });
  expect(systemOf(rig)).toMatchObject({ value: { attributes: { Luck: { current: 3 } } } });
});

test('a missing effect refuses the load', async () => {
  const rig = await heroUnder({ effects: { Aura: lasting() } });
  rig.play({ type: 'applyEffect', actor: 'a', effect: 'Aura' });

  expect(rig.reload({ linked: await linking({}) })).toMatchObject({
    error: { detail: expect.stringContaining('"Aura"') },
  });
});

test('a change of values alone is stored without its actor, until that is written again', async () => {
  const { world } = await heroUnder({});
  const storedBy = (command: object) => {
    expect(world.perform({ actor: 'a', ...command }, true)).toMatchObject({ ok: true });
    return world.takeChanges().map(({ kind, record }) => `${record ? 'write' : 'delete'} ${kind}`);
  };
  const setPower = (base: number) => storedBy({ type: 'setAttribute', attribute: 'Power', base });

  expect(setPower(1)).toEqual(['write attributeValues']);
  expect(storedBy({ type: 'updateActor', team: 1 })).toEqual(['delete attributeValues', 'write actors']);
  expect(storedBy({ type: 'updateActor', team: 2 })).toEqual(['write actors']);
  expect(setPower(2)).toEqual(['write attributeValues']);
  expect(storedBy({ type: 'destroyActor' })).toEqual(['delete attributeValues', 'delete actors']);
});

test('values that were stored before a load never come back over later ones', async () => {
  const rig = await heroUnder({ effects: { Aura: lasting(mod('Power', 5)) } });
  rig.play({ type: 'setAttribute', actor: 'a', attribute: 'Power', base: 1 });
  rig.reload();
  rig.play({ type: 'applyEffect', actor: 'a', effect: 'Aura' });
  rig.reload();

  expect(systemOf(rig)).toMatchObject({ value: { attributes: { Power: { base: 1, current: 6 } } } });
});
