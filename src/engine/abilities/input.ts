import type * as z from 'zod';
import { onActorSchema } from '../actors/actor-commands.js';
import type { Actor } from '../actors/actor.js';
import { withSystem } from '../attributes/attribute-layers.js';
import { defineCommand } from '../kernel/command.js';
import { refuseInvalid } from '../kernel/issues.js';
import { mapResult, succeed, type Result } from '../kernel/result.js';
import { caselessEnum, nameSchema } from '../kernel/schemas.js';
import { useTag } from '../tags/use-tags.js';
import type { AbilityLayers as Layers } from './ability-layers.js';
import type { Activation, Grant } from './ability-records.js';
import type { PlayerRequest } from './activations.js';
import { playerMayCancel } from './net-security.js';
import { sendSignal } from './triggers.js';

interface InputReport {
  readonly activated: Activation[];
  readonly refused: { readonly ability: string; readonly reason: unknown }[];
  /** The activations that it resumed or cancelled. */
  readonly reached: Activation[];
}

const ACTIONS = ['Press', 'Release', 'Confirm', 'Cancel'] as const;

/** A press that a running ability was waiting for does not also activate it. */
function press(
  layers: Layers,
  owner: Actor,
  grant: Grant,
  report: InputReport,
  player?: PlayerRequest,
): void {
  const runs = layers.abilities.runsOf(owner, grant);
  for (const run of runs) Object.assign(run, { pressedAtUs: layers.kernel.clock.nowUs, releasedAtUs: null });
  const heard = sendSignal(layers, runs, { kind: 'input', action: 'Press' });
  report.reached.push(...heard);
  if (heard.length > 0 || !layers.abilities.grantsOf(owner).includes(grant)) return;
  const started = layers.activations.activate(owner, grant, { player });
  if (started.ok) report.activated.push(started.value);
  else report.refused.push({ ability: grant.ability, reason: started.error.reason });
}

/** Confirm and Cancel also reach abilities with no input of their own, while those wait for a confirmation or for targets. */
function handle(
  layers: Layers,
  owner: Actor,
  input: string | undefined,
  action: (typeof ACTIONS)[number],
  player: PlayerRequest | undefined,
): InputReport {
  const { abilities, activations, kernel } = layers;
  const report: InputReport = { activated: [], refused: [], reached: [] };
  const isBound = ({ claims }: Grant): boolean => claims.some((claim) => claim.input === input);
  const isOpen = ({ claims }: Grant): boolean =>
    input === undefined || claims.every((claim) => claim.input === null);
  const runsWhere = (test: (grant: Grant) => boolean): Activation[] =>
    abilities
      .grantsOf(owner)
      .filter(test)
      .flatMap((grant) => abilities.runsOf(owner, grant));
  layers.actors.touch(owner);

  if (action === 'Press') {
    for (const grant of abilities.grantsOf(owner).filter(isBound))
      press(layers, owner, grant, report, player);
  } else if (action === 'Release') {
    for (const run of runsWhere(isBound)) run.releasedAtUs ??= kernel.clock.nowUs;
    report.reached.push(...sendSignal(layers, runsWhere(isBound), { kind: 'input', action }));
  } else if (action === 'Confirm') {
    report.reached.push(
      ...sendSignal(
        layers,
        runsWhere((grant) => isBound(grant) || isOpen(grant)),
        { kind: 'input', action },
      ),
    );
  } else {
    const awaitsAnswer = (activation: Activation): boolean =>
      activation.waits.some(
        ({ list, index }) => abilities.definitionOf(activation).program[list]?.[index]?.type.isDeclinable,
      );
    for (const run of new Set([...runsWhere(isBound), ...runsWhere(isOpen).filter(awaitsAnswer)])) {
      if (!player || playerMayCancel(abilities.definitionOf(run))) report.reached.push(run);
      else report.refused.push({ ability: run.ability, reason: 'Networking' });
    }
    for (const activation of report.reached) activations.end(activation, 'Its input was cancelled.');
  }
  return report;
}

const inputSchema = onActorSchema.extend({
  input: nameSchema
    .optional()
    .describe('The tag that abilities were granted with. Confirm and Cancel may go without.'),
  action: caselessEnum(ACTIONS),
});

/** With `playerOf`, it comes from a player, whom `netSecurity` binds. */
export function deliverInput(
  layers: Layers,
  { actor, input, action }: z.output<typeof inputSchema>,
  playerOf?: (owner: Actor) => PlayerRequest,
): Result<object> {
  return withSystem(layers, actor, (owner) => {
    if (input === undefined && (action === 'Press' || action === 'Release'))
      return refuseInvalid([{ path: ['input'], message: `A ${action} needs an input.` }]);
    return mapResult<string | undefined, object>(
      input === undefined ? succeed(undefined) : useTag(layers.kernel, input),
      (tag) => {
        const { activated, refused, reached } = handle(layers, owner, tag, action, playerOf?.(owner));
        layers.kernel.work.finish();
        const describe = (activation: Activation): object => ({
          ability: activation.ability,
          activation: activation.id,
          state: layers.activations.stateOf(activation),
        });
        return { activated: activated.map(describe), refused, reached: reached.map(describe) };
      },
    );
  });
}

export const sendInput = defineCommand({
  type: 'sendInput',
  schema: inputSchema,
  run: (layers: Layers, input) => deliverInput(layers, input),
});
