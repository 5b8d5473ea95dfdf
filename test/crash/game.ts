// The project of the crash test, what is written to it, and how what is left is read back.
import type { Files } from '../fixtures/temp-project.js';
import type { Client, Json } from '../support/client.js';
import { plugin } from '../support/probe.js';
import { createWorld, giving } from '../support/worlds.js';
import type { Dice } from './dice.js';
import type { ControlRemains, Stream, WorldRemains } from './history.js';

const FEATURES = ['Ash', 'Birch', 'Cedar', 'Elm'];
const MOST_NOTICE_MS = 3000;
const CLOCKS = ['Manual', 'Realtime'];

export const STREAMS = ['control', ...CLOCKS.map((clock) => `worlds/${clock}`)];

export const FILES: Files = Object.assign(
  {
    'Content/Game.gameplay.yaml': {
      attributeSets: { Counts: { attributes: { Tally: { initial: 0 } } } },
      effects: { Count: { modifiers: [{ attribute: 'Tally', magnitude: 1 }] } },
      actorClasses: { Hero: { abilitySystem: { attributeSets: ['Counts'] } }, Mark: {} },
    },
  },
  plugin('Last'),
  ...FEATURES.map((name) => plugin(name, { data: giving(`${name}Part`) })),
);

export interface Order {
  readonly parts: readonly string[];
  readonly path: string;
  readonly body: object;
  /** The part of a successful reply that a repeat must get again. */
  essenceOf(reply: Json): string;
}

export async function setUp(client: Client): Promise<void> {
  for (const clock of CLOCKS) {
    const world = await createWorld(client, clock, { clock });
    // Moving, so that the realtime world also flushes when nobody writes.
    await world.spawn('hero', 'Hero', { velocity: { x: 1 } });
  }
}

export function orderFor(stream: Stream, id: string, dice: Dice): Order {
  if (stream !== 'control') return batch(stream, id);
  const query = dice.oneIn(2) ? '?wait=0' : '';
  const first = dice.below(FEATURES.length);
  if (!dice.oneIn(4)) {
    const features = [...FEATURES, ...FEATURES].slice(first, first + 2 + dice.below(FEATURES.length - 1));
    const targets = features.map((name) => [name, dice.pick(['Registered', 'Loaded', 'Active'])]);
    return change(id, Object.fromEntries(targets), query);
  }
  // A state request or a schedule leaves a change only if it moves something, which a scope of its own makes sure of.
  const body = { reason: id, scope: { labels: { write: [id] } } };
  if (dice.oneIn(2))
    return schedule(FEATURES[first], {
      ...body,
      id,
      at: new Date(Date.now() + dice.below(MOST_NOTICE_MS)).toISOString(),
    });
  return {
    parts: [FEATURES[first]],
    path: `/v1/features/${FEATURES[first]}/activate?wait=0`,
    body,
    essenceOf: () => 'stored',
  };
}

/** One that hides nothing which earlier writes left. */
export function lastOrderFor(stream: Stream, id: string): Order {
  return stream === 'control' ? change(id, { Last: 'Registered' }) : batch(stream, id);
}

function change(id: string, targets: object, query = ''): Order {
  const body = { targets, reason: id };
  return { parts: Object.keys(targets), path: `/v1/changes${query}`, body, essenceOf: (reply) => reply.id };
}

function schedule(feature: string, terms: object): Order {
  const body = { ...terms, targets: { [feature]: 'Active' } };
  return { parts: [feature], path: '/v1/schedules', body, essenceOf: (reply) => reply.id };
}

/** The server names the actors, so a batch that ran twice leaves four. */
function batch(stream: Stream, id: string): Order {
  const mark = (part: string): object => ({
    type: 'spawnActor',
    class: 'Mark',
    facts: { [`${id}:${part}`]: true },
  });
  return {
    parts: ['left', 'right'],
    path: `/v1/${stream}/commands`,
    body: {
      commands: [mark('left'), { type: 'applyEffect', actor: 'hero', effect: 'Count' }, mark('right')],
    },
    essenceOf: ({ results }) => results.map(({ value, error }: Json) => error?.code ?? value.id).join(),
  };
}

export async function isAtRest(client: Client): Promise<boolean> {
  if ((await client.read('/v1/schedules?status=Pending')).items.length > 0) return false;
  return (await readAll(client, '/v1/features')).every(({ state, targetState }) => state === targetState);
}

export async function readRemains(
  client: Client,
): Promise<{ control: ControlRemains; worlds: WorldRemains[] }> {
  const features = await readAll(client, '/v1/features');
  const control = {
    changes: (await readAll(client, '/v1/changes')).toReversed(),
    targets: Object.fromEntries(
      features.map(({ name, targetState, scope }) => [name, { targetState, scope }]),
    ),
    events: await client.events(undefined, { limit: '10000' }),
  };
  const featuresDue = features
    .filter(({ state, scope }) => state === 'Active' && !scope)
    .map(({ name }) => name);
  const worlds = STREAMS.slice(1).map(async (stream): Promise<WorldRemains> => {
    const facts = (await readAll(client, `/v1/${stream}/actors`)).flatMap((actor) =>
      Object.keys(actor.facts),
    );
    const { components } = await client.read(`/v1/${stream}/actors/hero`);
    const { attributes } = await client.read(`/v1/${stream}/actors/hero/ability-system`);
    return {
      stream,
      marks: facts.map((fact) => fact.split(':')).map(([write, part]) => ({ write, part })),
      tally: attributes.Tally.base,
      featuresDue,
      featuresFound: components.map(({ name }: Json) => name.replace(/Part$/, '')),
    };
  });
  return { control, worlds: await Promise.all(worlds) };
}

async function readAll(client: Client, path: string, page?: string): Promise<Json[]> {
  const { items, next } = await client.read(`${path}?limit=10000${page ? `&page=${page}` : ''}`);
  return next ? [...items, ...(await readAll(client, path, next))] : items;
}
