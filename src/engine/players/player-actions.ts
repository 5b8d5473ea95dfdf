/** What a player may do to its own actor. Each takes the fields of the command of the same name. */
import type * as z from 'zod';
import * as commands from '../abilities/ability-commands.js';
import { findObstacles } from '../abilities/activation-checks.js';
import { attemptOf, type PlayerRequest } from '../abilities/activations.js';
import { deliverInput, type sendInput } from '../abilities/input.js';
import { playerMayCancel } from '../abilities/net-security.js';
import { moveActor } from '../abilities/steering.js';
import { refTo } from '../actors/actor-ref.js';
import type { Actor } from '../actors/actor.js';
import { mapResult, refuse, succeed, type Result } from '../kernel/result.js';
import { useTag } from '../tags/use-tags.js';
import { seesEffectsOn, showActor, type Viewer } from './player-views.js';

type InputOf<Operation extends { readonly schema: z.ZodType }> = z.output<Operation['schema']>;

function requestOf(viewer: Viewer, owner: Actor): PlayerRequest {
  return { seesEffects: seesEffectsOn(viewer, owner) };
}

export function activate(viewer: Viewer, input: InputOf<typeof commands.activateAbility>): Result<unknown> {
  const { layers, player } = viewer;
  const { kernel, actors, activations, players } = layers;
  const { targets = [], location = null, predictionKey } = input;
  return commands.withGrant(layers, input, (owner, grant) => {
    // A target may have died while the message was on its way.
    const alive = [...new Set(targets)].flatMap((id) => actors.get(id) ?? []).map(refTo);
    const aim =
      targets.length > 0 || location ? { targets: targets.length > 0 ? alive : null, location } : undefined;
    const started = activations.activate(owner, grant, {
      predictionKey,
      player: { seesEffects: seesEffectsOn(viewer, owner), aim },
    });
    kernel.work.finish();
    if (started.ok && predictionKey !== undefined && actors.isAlive(player))
      players.confirm(player, predictionKey);
    return mapResult(started, (run) => ({ activation: run.id, state: activations.stateOf(run) }));
  });
}

export function canActivate(
  viewer: Viewer,
  input: InputOf<typeof commands.canActivateAbility>,
): Result<unknown> {
  return commands.withGrant(viewer.layers, input, (owner, grant) => {
    const attempt = attemptOf(owner, grant, { player: requestOf(viewer, owner) });
    const reasons = [...findObstacles(viewer.layers, attempt)];
    return succeed({ canActivate: reasons.length === 0, reasons });
  });
}

export function cancel({ layers }: Viewer, input: InputOf<typeof commands.cancelAbility>): Result<unknown> {
  return commands.withGrant(layers, input, (_owner, grant) =>
    playerMayCancel(layers.abilities.definitionOf(grant))
      ? (commands.cancelAbility.run(layers, input) as Result<unknown>)
      : refuse('activation_refused', `Only the server may cancel ${grant.ability}.`, {
          reason: 'Networking',
        }),
  );
}

export function press(viewer: Viewer, input: InputOf<typeof sendInput>): Result<unknown> {
  const { layers } = viewer;
  const { input: tag } = input;
  const known =
    tag === undefined ? undefined : layers.kernel.definitions.discreetly(() => useTag(layers.kernel, tag));
  return known && !known.ok ? known : deliverInput(layers, input, (owner) => requestOf(viewer, owner));
}

/** A player state has no body, so its player moves its avatar. */
export function move(viewer: Viewer, input: InputOf<typeof moveActor>): Result<unknown> {
  const { layers, player } = viewer;
  const avatar = layers.players.avatarOf(player);
  if (!avatar) return refuse('not_found', 'The player has no avatar to move. Wait for it to spawn.');
  const moved = moveActor.run(layers, { ...input, actor: avatar.id }) as Result<unknown>;
  return mapResult(moved, (view) => showActor(viewer, view));
}
