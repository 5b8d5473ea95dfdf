import * as z from 'zod';
import { onActorSchema } from '../actors/actor-commands.js';
import type { Actor } from '../actors/actor.js';
import { withSystem } from '../attributes/attribute-layers.js';
import { setByCallerSchema } from '../effects/effect-commands.js';
import { levelSchema } from '../effects/effect-spec.js';
import { defineCommand, defineQuery, lookupSchema } from '../kernel/command.js';
import { quote } from '../kernel/findings.js';
import { didYouMean } from '../kernel/names.js';
import { allResults, mapResult, refuse, succeed, type Result } from '../kernel/result.js';
import { idSchema, nameSchema } from '../kernel/schemas.js';
import { vectorSchema } from '../spatial/transform.js';
import { useTag, useTagKeys } from '../tags/use-tags.js';
import { ABILITIES } from './ability-definition.js';
import type { AbilityLayers as Layers } from './ability-layers.js';
import { BY_COMMAND, predictionKeySchema, type Grant } from './ability-records.js';
import { findObstacles } from './activation-checks.js';
import { attemptOf } from './activations.js';

const MOST_TARGETS = 10_000;

export const onAbilitySchema = onActorSchema.extend({
  ability: lookupSchema.describe("A grant's handle, or an ability's name."),
});

export const aimFields = {
  targets: z.array(idSchema).max(MOST_TARGETS).optional().describe("Actors' ids."),
  location: vectorSchema.optional(),
};

export function withGrant<Value>(
  layers: Layers,
  input: z.output<typeof onAbilitySchema>,
  act: (owner: Actor, grant: Grant) => Result<Value>,
): Result<Value> {
  return withSystem(layers, input.actor, (owner) => {
    const grant = layers.abilities.findGrant(owner, input.ability);
    if (grant) return act(owner, grant);
    const hint = didYouMean(
      input.ability,
      layers.abilities.grantsOf(owner).map(({ ability }) => ability),
    );
    return refuse(
      'not_found',
      `The actor ${quote(input.actor)} has not been granted ${quote(input.ability)}.${hint}`,
    );
  });
}

export const grantAbility = defineCommand({
  type: 'grantAbility',
  schema: onActorSchema.extend({
    ability: nameSchema,
    level: levelSchema.default(1),
    input: nameSchema.optional().describe('The tag whose Press activates it.'),
  }),
  run: (layers: Layers, { actor, level, ...given }) =>
    withSystem(layers, actor, (owner) => {
      const ability = layers.kernel.definitions.use(ABILITIES, given.ability);
      if (!ability.ok) return ability;
      return mapResult<string | null, object>(
        given.input === undefined ? succeed(null) : useTag(layers.kernel, given.input),
        (input) => {
          const grant = layers.grants.grant(owner, ability.value, [{ holder: BY_COMMAND, level, input }]);
          layers.kernel.work.finish();
          return layers.grants.describe(owner, grant);
        },
      );
    }),
});

export const revokeAbility = defineCommand({
  type: 'revokeAbility',
  schema: onAbilitySchema,
  run: (layers: Layers, input) =>
    withGrant(layers, input, (owner, grant) => succeed(layers.grants.revoke(owner, grant))),
});

export const activateAbility = defineCommand({
  type: 'activateAbility',
  schema: onAbilitySchema.extend({
    ...aimFields,
    setByCaller: setByCallerSchema,
    predictionKey: predictionKeySchema.optional().describe('Repeated in the event that says how it went.'),
  }),
  run: (layers: Layers, input) =>
    withGrant(layers, input, (owner, grant) => {
      const { kernel, actors, activations } = layers;
      const targets = allResults([...new Set(input.targets)], (id) =>
        actors.require(id, 'unknown_reference'),
      );
      if (!targets.ok) return targets;
      const setByCaller = input.setByCaller && useTagKeys(kernel, input.setByCaller);
      if (setByCaller && !setByCaller.ok) return setByCaller;
      const { location, predictionKey } = input;
      const started = activations.activate(owner, grant, {
        targets: targets.value,
        setByCaller: setByCaller?.value,
        location,
        predictionKey,
      });
      kernel.work.finish();
      return mapResult(started, (activation) => ({
        activation: activation.id,
        state: activations.stateOf(activation),
      }));
    }),
});

export const canActivateAbility = defineQuery({
  type: 'canActivateAbility',
  schema: onAbilitySchema,
  run: (layers: Layers, input) =>
    withGrant(layers, input, (owner, grant) => {
      const reasons = [...findObstacles(layers, attemptOf(owner, grant, {}))];
      return succeed({ canActivate: reasons.length === 0, reasons });
    }),
});

export const cancelAbility = defineCommand({
  type: 'cancelAbility',
  schema: onAbilitySchema,
  run: (layers: Layers, input) =>
    withGrant(layers, input, (owner, grant) => {
      const runs = layers.abilities.runsOf(owner, grant);
      for (const activation of runs) layers.activations.end(activation, 'A command cancelled it.');
      return succeed({ cancelled: runs.map(({ id }) => id) });
    }),
});
