/** The one way from a player into a world, and the list of all that it may ask. */
import * as z from 'zod';
import * as abilities from '../abilities/ability-commands.js';
import { predictionKeySchema } from '../abilities/ability-records.js';
import { cooldownRemaining } from '../abilities/activation-checks.js';
import { sendInput } from '../abilities/input.js';
import { moveActor } from '../abilities/steering.js';
import { sendTargetData } from '../abilities/target-data.js';
import { listCues } from '../actions/list-cues.js';
import { getActor, listActors } from '../actors/actor-commands.js';
import { getAbilitySystem, queryTags } from '../attributes/system-commands.js';
import { getAttribute } from '../effects/attribute-commands.js';
import { defineCommand, defineQuery, lookupSchema, type Query } from '../kernel/command.js';
import { compiledOnUse } from '../kernel/compiled-schema.js';
import { parseRequest } from '../kernel/issues.js';
import { NameMap } from '../kernel/name-map.js';
import { isPlainObject } from '../kernel/plain-data.js';
import { mapResult, refuse, type Result } from '../kernel/result.js';
import * as actions from '../players/player-actions.js';
import * as views from '../players/player-views.js';
import { getTarget } from '../targeting/target-commands.js';
import { refuseFarPlace } from './coordinate-limit.js';
import type { WorldLayers } from './layers.js';
import { getDefinitions, getScene, getTime, getWorld, listUsableFeatures } from './world-queries.js';

type Viewer = views.Viewer & { readonly layers: WorldLayers };

interface Right {
  readonly schema: () => z.ZodObject;
  /** Whether its `actor` must be the player's own. */
  readonly isPersonal: boolean;
  run(viewer: Viewer, input: Record<string, unknown>): Result<unknown>;
}

function onOwnActor<Schema extends z.ZodObject>(
  { type, schema }: { readonly type: string; readonly schema: Schema },
  run: (viewer: Viewer, input: z.output<Schema>) => Result<unknown>,
): [string, Right] {
  return [type, { schema: compiledOnUse(schema), isPersonal: true, run: run as Right['run'] }];
}

function reading(
  query: Query<WorldLayers>,
  show: (viewer: Viewer, view: unknown, input: Record<string, unknown>) => unknown = (_viewer, view) => view,
): [string, Right] {
  const run: Right['run'] = (viewer, input) =>
    mapResult(
      viewer.layers.kernel.definitions.discreetly(() => query.run(viewer.layers, input)),
      (view) => show(viewer, view, input),
    );
  return [query.type, { schema: compiledOnUse(query.schema), isPersonal: false, run }];
}

export const PLAYER_COMMANDS = new NameMap([
  onOwnActor(moveActor, actions.move),
  onOwnActor(abilities.activateAbility, actions.activate),
  onOwnActor(abilities.cancelAbility, actions.cancel),
  onOwnActor(sendInput, actions.press),
  onOwnActor(sendTargetData, ({ layers }, input) => sendTargetData.run(layers, input) as Result<unknown>),
]);

export const PLAYER_QUERIES = new NameMap([
  reading(getWorld, views.showWorld),
  reading(getTime),
  reading(getScene, views.showScene),
  reading(getDefinitions),
  reading(listUsableFeatures),
  reading(getActor, views.showActor),
  reading(listActors, views.showActors),
  reading(getAbilitySystem, views.showSystem),
  reading(getAttribute, views.showAttribute),
  reading(queryTags),
  reading(getTarget),
  reading(listCues),
  onOwnActor(abilities.canActivateAbility, actions.canActivate),
]);

const playerFields = {
  player: lookupSchema.describe("The id of the player's actor."),
  serial: z
    .int()
    .optional()
    .describe('As `admitPlayer` gave it. With it, a later actor of that id is not the player.'),
};

/** Rights come before the fields are checked, so that a refusal says nothing of what was asked for. */
function exercise(
  rights: NameMap<Right>,
  layers: WorldLayers,
  who: { readonly player: string; readonly serial?: number | undefined },
  asked: unknown,
): Result<unknown> {
  const player = layers.actors.get(who.player);
  if (!player || (who.serial ?? player.serial) !== player.serial)
    return refuse('unauthenticated', "The player's actor is gone, and its tokens with it.");
  const { type, ...fields } = isPlainObject(asked) ? asked : {};
  const right = typeof type === 'string' ? rights.get(type) : undefined;
  if (!right) return refuse('forbidden', `A player may use only ${[...rights.names()].join(', ')}.`);
  const { actor, setByCaller } = fields;
  const isOwn = (): boolean => actor === player.id || actor === layers.players.avatarOf(player)?.id;
  if (right.isPersonal && actor !== undefined && !isOwn())
    return refuse('forbidden', 'A player may do this only for its own actor, or its present avatar.');
  if (setByCaller !== undefined) return refuse('forbidden', 'A player may not give "setByCaller".');
  const input = parseRequest(right.schema(), fields);
  if (!input.ok) return input;
  return refuseFarPlace(input.value, layers.kernel.host.limits) ?? right.run({ layers, player }, input.value);
}

const predictedSchema = z.object({
  player: z.string(),
  command: z.object({
    type: z.literal(abilities.activateAbility.type),
    actor: z.string(),
    ability: z.string(),
    predictionKey: predictionKeySchema,
  }),
});

/** For a `runAsPlayer` of a predicted activation, the seconds of cooldown in its way. For anything else, 0. */
export function earlinessOf(layers: WorldLayers, command: unknown): number {
  const { player, command: asked } = predictedSchema.safeParse(command).data ?? {};
  const owner = asked && layers.systems.ownerFor(layers.actors.get(asked.actor));
  const grant = owner && layers.abilities.findGrant(owner, asked.ability);
  if (!grant || !layers.players.ownersOf(owner).some(({ id }) => id === player)) return 0;
  return cooldownRemaining(layers, owner, layers.abilities.definitionOf(grant)) ?? 0;
}

export const runAsPlayer = defineCommand({
  type: 'runAsPlayer',
  schema: z.strictObject({ ...playerFields, command: z.unknown() }),
  run: (layers: WorldLayers, input) => exercise(PLAYER_COMMANDS, layers, input, input.command),
});

export const readAsPlayer = defineQuery({
  type: 'readAsPlayer',
  schema: z.strictObject({ ...playerFields, query: z.unknown() }),
  run: (layers: WorldLayers, input) => exercise(PLAYER_QUERIES, layers, input, input.query),
});
