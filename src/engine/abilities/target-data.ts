import { defineCommand } from '../kernel/command.js';
import { refuse, succeed } from '../kernel/result.js';
import { aimFields, onAbilitySchema, withGrant } from './ability-commands.js';
import type { AbilityLayers } from './ability-layers.js';
import { sendSignal } from './triggers.js';

export const sendTargetData = defineCommand({
  type: 'sendTargetData',
  schema: onAbilitySchema.extend(aimFields),
  run: (layers: AbilityLayers, input) =>
    withGrant(layers, input, (owner, grant) => {
      const { actors, abilities, activations, kernel } = layers;
      // A target may have died while the message was on its way, which is no fault of the caller's.
      const targets = input.targets && [...new Set(input.targets)].flatMap((id) => actors.get(id) ?? []);
      for (const activation of abilities.runsOf(owner, grant)) {
        if (
          sendSignal(layers, [activation], { kind: 'target-data', targets, location: input.location })
            .length === 0
        )
          continue;
        kernel.work.finish();
        return succeed({ activation: activation.id, state: activations.stateOf(activation) });
      }
      return refuse(
        'not_waiting',
        `${grant.ability} is not waiting for this. A WaitTargetData with maxRange takes "location", and one without takes "targets".`,
      );
    }),
});
