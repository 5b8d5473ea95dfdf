import * as z from 'zod';
import { applyEffectTo, refuseEffect } from '../../effects/application.js';
import { EFFECTS } from '../../effects/effect-definition.js';
import { stacksSchema } from '../../effects/effect-spec.js';
import { vetoMissing, vetoNotFinite } from '../../effects/execution.js';
import { evaluate, magnitudeSchema } from '../../effects/magnitude.js';
import { reference, referenceRecord } from '../../kernel/markers.js';
import { TAGS } from '../../tags/tag-name.js';
import { defineStep, recipientSchema } from '../ability-step.js';

export const applyEffectStep = defineStep({
  name: 'ApplyEffect',
  description: "Applies an effect at the ability's level. A refusal is reported, and the ability goes on.",
  schema: z.strictObject({
    effect: reference(EFFECTS),
    to: recipientSchema,
    stacks: stacksSchema.default(1),
    setByCaller: referenceRecord(TAGS, magnitudeSchema)
      .prefault({})
      .describe('Worked out for each recipient, over the values of the activation.'),
  }),
  run({ effect, to, stacks, setByCaller }, run) {
    const { layers } = run;
    if (!layers.kernel.definitions.canUse(EFFECTS, effect)) return;
    run.forEach(to, ({ actor, location, normal }) => {
      const owner = layers.systems.ownerFor(actor);
      if (!owner) return;
      const evaluation = run.evaluationFor(owner);
      const values = Object.entries(setByCaller).map(([tag, magnitude]): [string, number] => [
        tag,
        evaluate(magnitude, evaluation) + 0,
      ]);
      const spec = { ...run.specFor(effect), stacks };
      if (values.length > 0) spec.setByCaller = { ...spec.setByCaller, ...Object.fromEntries(values) };
      if (location) spec.context = { location, ...(normal && { normal }) };
      const [unbounded] = values.find(([, value]) => !Number.isFinite(value)) ?? [];
      const veto =
        vetoMissing(evaluation) ?? (unbounded === undefined ? undefined : vetoNotFinite(unbounded));
      if (veto) refuseEffect(layers, owner, spec, veto);
      else applyEffectTo(layers, owner, spec);
    });
  },
});
