/** The steps that find targets. */
import * as z from 'zod';
import { follow, refTo } from '../../actors/actor-ref.js';
import type { Actor } from '../../actors/actor.js';
import { reference } from '../../kernel/markers.js';
import { caselessEnum } from '../../kernel/schemas.js';
import { confined, travel, type Vector } from '../../spatial/transform.js';
import { lengthOf, subtract } from '../../spatial/vector.js';
import { TAGS } from '../../tags/tag-name.js';
import { plainSizeSchema } from '../../targeting/sizes.js';
import { TARGETING_PRESETS } from '../../targeting/targeting-task.js';
import { defineStep, playerTimeoutFields } from '../ability-step.js';
import type { Addressee, Run } from '../run.js';
import { WAIT } from './waits.js';

/** From the avatar, with the owner as instigator, at the ability's level. */
function search(run: Run, preset: string, origin?: Vector): Addressee[] {
  const { avatar, owner, activation } = run;
  const { candidates } = run.layers.searches.runPreset(preset, avatar, {
    instigator: owner,
    level: activation.level,
    origin: origin ?? avatar.location,
  });
  return candidates.map(({ actor, location, hit }) => ({
    actor,
    location: confined(hit?.point ?? location),
    normal: hit?.normal,
  }));
}

export const targetStep = defineStep({
  name: 'Target',
  description: 'Runs a preset, whose results become Targets.',
  schema: z.strictObject({
    preset: reference(TARGETING_PRESETS),
    origin: caselessEnum(['Self', 'TargetLocation']).default('Self'),
  }),
  run({ preset, origin }, run) {
    const { location } = run.activation;
    if (origin === 'TargetLocation' && !location)
      return { go: 'cancel', reason: 'It has no target location.' };
    run.activation.hasOffer = false;
    return run.setTargets(search(run, preset, origin === 'Self' ? undefined : (location ?? undefined)));
  },
});

const waitSchema = z
  .strictObject({
    preset: reference(TARGETING_PRESETS)
      .optional()
      .describe("Of the caller's targets, only those that it selects are kept."),
    maxRange: plainSizeSchema
      .optional()
      .describe('Takes a location instead, pulled back to this far from the avatar.'),
    ...playerTimeoutFields,
  })
  .refine(
    ({ preset, maxRange }) => preset !== undefined || maxRange !== undefined,
    'Give "preset" or "maxRange".',
  );

interface Offer {
  readonly targets: readonly Actor[] | undefined;
  readonly location: Vector | undefined;
}

function isUsable({ maxRange }: z.output<typeof waitSchema>, { targets, location }: Offer): boolean {
  return (maxRange === undefined ? targets : location) !== undefined;
}

/** Nothing that the caller claims is kept unchecked. What an earlier step found stays, unless it is replaced. */
function accept(
  { preset, maxRange }: z.output<typeof waitSchema>,
  { targets = [], location }: Offer,
  run: Run,
): void {
  if (run.activation.aim) delete run.activation.aim;
  if (run.activation.hasOffer)
    Object.assign(run.activation, { targets: [], location: null, hasOffer: false });
  if (preset !== undefined) {
    const selected = new Map(search(run, preset).map((found) => [found.actor, found]));
    run.setTargets(targets.flatMap((actor) => selected.get(actor) ?? []));
  }
  if (maxRange === undefined || !location) return;
  const from = run.avatar.location;
  const path = subtract(location, from);
  run.activation.location =
    lengthOf(path) <= maxRange ? location : travel(from, path, maxRange / lengthOf(path));
}

/** What came with the activation, if no step has taken it yet. */
function openingOffer(run: Run): Offer | undefined {
  const { aim, hasOffer, targets, location } = run.activation;
  if (aim) {
    return {
      targets: aim.targets?.flatMap((ref) => follow(run.layers.actors, ref) ?? []),
      location: aim.location ?? undefined,
    };
  }
  if (!hasOffer) return undefined;
  return {
    targets: targets.length > 0 ? run.addressees('Targets').map(({ actor }) => actor) : undefined,
    location: location ?? undefined,
  };
}

export const waitTargetDataStep = defineStep({
  name: 'WaitTargetData',
  description:
    "Waits for the caller's targets or location, and checks them. Those that came with the activation are taken at once.",
  schema: waitSchema,
  isDeclinable: true,
  run(params, run) {
    const offer = openingOffer(run);
    return offer && isUsable(params, offer) ? accept(params, offer, run) : WAIT;
  },
  hears: (params, signal) => signal.kind === 'target-data' && isUsable(params, signal),
  onHeard: (params, signal, run) => signal.kind === 'target-data' && accept(params, signal, run),
});

export const pushTargetOverrideStep = defineStep({
  name: 'PushTargetOverride',
  description: "Forces the avatar's target to be the first of Targets, until the ability ends.",
  schema: z.strictObject({ tag: reference(TAGS), priority: z.number().default(0) }),
  run({ tag, priority }, run) {
    const [first] = run.addressees('Targets', 1);
    if (first)
      run.layers.targets.override(run.avatar, {
        tag,
        target: refTo(first.actor),
        priority,
        holder: run.activation.id,
      });
  },
});
