import * as z from 'zod';
import type { Reconciler } from '../actions/reconciler.js';
import { ACTOR_CLASSES } from '../actors/actor-classes.js';
import { onActorSchema, withActor } from '../actors/actor-commands.js';
import { actorFieldsSchema } from '../actors/actor.js';
import { defineCommand } from '../kernel/command.js';
import { refuse, succeed } from '../kernel/result.js';
import { idSchema } from '../kernel/schemas.js';
import type { PlayerLayers } from './players.js';

export const admitPlayer = defineCommand({
  type: 'admitPlayer',
  schema: onActorSchema,
  run: (layers: PlayerLayers, { actor }) =>
    withActor(layers, actor, (player) => {
      layers.players.admit(player);
      return succeed({ actor: player.id, serial: player.serial });
    }),
});

export const addPlayer = defineCommand({
  type: 'addPlayer',
  schema: z.strictObject({
    id: idSchema.optional().describe("The player state's id."),
    ...actorFieldsSchema.pick({ team: true, location: true, rotation: true, facts: true }).shape,
  }),
  run(layers: PlayerLayers & { readonly reconciler: Reconciler }, { id, team, ...body }) {
    const { kernel, actors, players, reconciler } = layers;
    const { experience } = reconciler;
    if (!experience)
      return refuse(
        'no_experience',
        'This world has no experience to say what a player is. Give it one, or spawn an actor and make a token for that.',
      );
    const { playerState, defaultPawn } = experience;
    const pawnClass = defaultPawn === null ? undefined : kernel.definitions.use(ACTOR_CLASSES, defaultPawn);
    if (pawnClass && !pawnClass.ok) return pawnClass;
    const veto = pawnClass && kernel.host.vetoActor(actors.count + 1);
    if (veto !== undefined) return refuse('too_large', veto);

    const state = actors.spawn({ id, class: playerState ?? 'PlayerState', team });
    if (!state.ok) return state;
    const pawn =
      pawnClass && actors.spawn({ ...body, class: pawnClass.value, team, playerState: state.value.id });
    if (pawn && !pawn.ok) {
      actors.destroy(state.value);
      return pawn;
    }
    players.admit(state.value);
    return succeed({ playerState: state.value.id, pawn: pawn?.value.id ?? null, serial: state.value.serial });
  },
});
