/** A project that uses every stock action and some code of its own, and the moves that can be made in it. */
import fc from 'fast-check';
import type { ProjectData, ProjectRegistry } from '../../src/engine/index.js';
import type { Subject } from './properties.js';
import type { Move } from './rig.js';

const AVAILABLE = 'InitState.DataAvailable';

function code({ addAction, addBehaviour }: ProjectRegistry): void {
  addAction({
    name: 'Scatter',
    apply(_params, world) {
      world.run({ type: 'spawnActor', class: 'Hero', location: { x: world.random() }, lifespan: 2 });
      world.run({ type: 'addExtensionHandler', actorClass: 'Pawn' });
      return { roll: world.random() };
    },
    undo(_params, world, state) {
      const { items } = world.read({ type: 'listActors' }) as { items: { id: string }[] };
      for (const { id } of items)
        world.run({ type: 'updateActor', actor: id, location: { z: (state as { roll: number }).roll } });
    },
  });
  addAction({
    name: 'Refuse',
    apply: (_params, world) => world.run({ type: 'destroyActor', actor: 'nobody' }),
  });
  addBehaviour({
    name: 'Roll',
    onAdded: (_params, { world, actor, component }) =>
      void world.run({ type: 'updateComponent', actor, component, properties: { roll: world.random() } }),
    canChangeInitState: (_params, { world, actor, to }) =>
      to !== 'InitState.GameplayReady' ||
      (world.read({ type: 'getActor', actor }) as { team: unknown }).team !== null,
    handleChangeInitState: (_params, { world, actor, to }) =>
      void world.run({ type: 'updateActor', actor, facts: { [to]: true } }),
  });
}

const give = (actorClass: string, componentClass: string, rest = {}) => ({
  type: 'AddComponents',
  components: [{ actorClass, componentClass }],
  ...rest,
});
const place = (...actors: object[]) => ({ type: 'AddActors', actors });
const loot = (priority: number, gold: number) => ({
  type: 'AddDataRegistrySource',
  registry: 'Loot',
  priority,
  rows: { Chest: { gold } },
});

const project: ProjectData = {
  code,
  definitions: {
    tags: ['Cue.Snow', 'Input.Dash', 'InitState.Extra'],
    actorClasses: { Hero: { extends: 'Character', components: ['Body'] } },
    componentClasses: {
      Body: {
        extends: 'PawnComponent',
        initState: { requires: { [AVAILABLE]: { facts: ['Data', 'Controller'] } } },
      },
      Spare: { extends: 'Body' },
      Dice: { behaviour: { type: 'Roll' }, initState: {} },
    },
    dataRegistries: { Loot: { rows: { Chest: { gold: 1 } } } },
    actionSets: { Shared: { features: ['Core'], actions: [loot(0, 2)] } },
    experiences: {
      Duel: { actionSets: ['Shared'], actions: [place({ id: 'flag', class: 'Pawn' }), { type: 'Scatter' }] },
      Race: { actionSets: ['Shared'], features: ['Winter'], actions: [place({ id: 'flag', class: 'Hero' })] },
      Plain: { actions: [give('Pawn', 'Dice')] },
      Broken: { features: ['Extras'], actions: [place({ id: 'flag', class: 'HUD' }), { type: 'Refuse' }] },
    },
  },
  features: {
    Core: {
      definitions: {
        actions: [
          give('Pawn', 'Dice'),
          { type: 'AddDataRegistry', registry: 'Maps', rows: { Hill: 1 } },
          { type: 'AddWidgets', actorClass: 'Pawn', widgets: [{ widget: 'Health' }] },
          {
            type: 'AddInputMappings',
            waitFor: 'Bind',
            actorClass: 'Pawn',
            mappings: [{ mapping: 'Walk', keys: { Q: 'Input.Dash' } }],
          },
        ],
      },
    },
    Winter: {
      dependencies: [{ name: 'Core', activate: true }],
      definitions: {
        actorClasses: { Yeti: { extends: 'Hero' } },
        componentClasses: { Trail: { initState: { requires: { [AVAILABLE]: { allFeatures: AVAILABLE } } } } },
        actions: [
          give('Hero', 'Trail', { waitFor: 'GameActorReady' }),
          place({ class: 'Yeti', velocity: { y: 7 }, lifespan: 1.5 }),
          loot(5, 50),
          { type: 'AddGameplayCues', cues: [{ tag: 'Cue.Snow', notify: 'Flurry' }] },
        ],
      },
    },
    Extras: {
      definitions: {
        actions: [
          { type: 'Scatter' },
          give('Character', 'Spare'),
          loot(5, 70),
          {
            type: 'AddCheats',
            cheats: [{ name: 'Clone', commands: [{ type: 'spawnActor', class: 'Hero' }] }],
          },
          { type: 'External', class: 'AddAudio' },
        ],
      },
    },
  },
};

const of = fc.constantFrom;

/** A command with the `required` fields, and some of the `optional` ones. */
export function command(
  type: string,
  required: Record<string, fc.Arbitrary<unknown>>,
  optional: Record<string, fc.Arbitrary<unknown>> = {},
): fc.Arbitrary<Move> {
  const some = fc.record(optional, { requiredKeys: [] });
  return fc.tuple(fc.record(required), some).map(([first, rest]) => ({ type, ...first, ...rest }));
}

const actor = of('a', 'b', '__proto__', 'flag', 'actor-1');
const id = of('one', 'constructor', 'request-1', 'handler-1');
const actorClass = of('Hero', 'pawn', 'Yeti', 'AIController', 'Actor');
const componentClass = of('Body', 'Spare', 'Dice', 'Trail');
const feature = of('Core', 'Winter', 'Extras');
const state = of('InitState.Spawned', AVAILABLE, 'InitState.Extra', 'InitState.GameplayReady');
const actorFields = {
  velocity: of({ x: 100 }, {}),
  team: of(1, null),
  controller: of('b', null),
  facts: of({ Data: true }, { Data: false }),
  lifespan: of(0.1, 1, 3, null),
  receiver: of(true, true, false),
  tags: of(['Cue.Snow'], [], [], ['Not.Declared']),
};

export const stockSubject: Subject = {
  project,
  opening: [
    { type: 'spawnActor', id: 'b', class: 'AIController' },
    { type: 'spawnActor', id: 'a', class: 'Hero' },
  ],
  queries: [
    { type: 'listRegistryRows', registry: 'Loot' },
    { type: 'listRegistryRows', registry: 'Maps' },
    { type: 'listComponentRequests' },
    { type: 'listExtensionHandlers' },
    { type: 'listInitStates' },
    { type: 'listCheats' },
  ],
  move: fc.oneof(
    { weight: 2, arbitrary: command('activate', { feature }) },
    command('deactivate', { feature }),
    {
      weight: 2,
      arbitrary: command('setExperience', {
        experience: of('Duel', 'Race', 'Plain', 'Broken', 'Unknown', null),
      }),
    },
    { weight: 2, arbitrary: command('step', { seconds: of(0, 0.05, 0.1, 1, 2.5, -1) }) },
    {
      weight: 3,
      arbitrary: command(
        'spawnActor',
        { class: actorClass },
        { id: actor, ready: fc.boolean(), ...actorFields },
      ),
    },
    { weight: 3, arbitrary: command('updateActor', { actor }, actorFields) },
    command('destroyActor', { actor }),
    command('updateComponent', {
      actor,
      component: of('Body', 'Dice'),
      properties: fc.record({ n: fc.nat(9) }),
    }),
    command('addReceiver', { actor }),
    command('removeReceiver', { actor }),
    command('sendExtensionEvent', { actor, name: of('Bind', 'GameActorReady') }),
    command(
      'addComponentRequest',
      { actorClass, componentClass },
      { id, flags: fc.subarray(['AddUnique', 'AddIfNotChild', 'UseAutoGeneratedName']) },
    ),
    command('releaseComponentRequest', { id }),
    command('addExtensionHandler', { actorClass }, { id }),
    command('releaseExtensionHandler', { id }),
    command('setInitState', { actor, feature: of('Outside', 'Dice'), state: fc.option(state) }),
    command('removeInitState', { actor, feature: of('Outside', 'Dice') }),
    command('addInitState', { state }, { before: state }),
    command('runCheat', { cheat: of('Clone') }),
  ),
};
