import * as z from 'zod';
import { onActorSchema } from '../actors/actor-commands.js';
import { follow } from '../actors/actor-ref.js';
import type { Actor } from '../actors/actor.js';
import { withSystem } from '../attributes/attribute-layers.js';
import type { Attribute } from '../attributes/attribute-store.js';
import { NO_CAUSE } from '../attributes/attributes.js';
import { defineCommand, defineQuery, lookupSchema } from '../kernel/command.js';
import { quote } from '../kernel/findings.js';
import { refuseInvalid } from '../kernel/issues.js';
import { didYouMean, foldName } from '../kernel/names.js';
import { refuse, succeed, type Result } from '../kernel/result.js';
import type { EffectLayers as Layers } from './effect-layers.js';
import { stackedValue } from './effect-store.js';

const onAttributeSchema = onActorSchema.extend({ attribute: lookupSchema });

function withAttribute(
  layers: Layers,
  input: z.output<typeof onAttributeSchema>,
  act: (owner: Actor, attribute: Attribute) => Result<object>,
): Result<object> {
  return withSystem(layers, input.actor, (owner) => {
    const all = layers.attributes.store.all(owner);
    const attribute = all.find(({ name }) => foldName(name) === foldName(input.attribute));
    if (attribute) return act(owner, attribute);
    const hint = didYouMean(
      input.attribute,
      all.map(({ name }) => name),
    );
    return refuse(
      'not_found',
      `The actor ${quote(input.actor)} has no attribute ${quote(input.attribute)}.${hint}`,
    );
  });
}

/** Why an attribute has its value. Inhibited modifiers are listed too, since their absence is often the question. */
function explain({ attributes, lasting, actors }: Layers, owner: Actor, attribute: Attribute): object {
  const { name, set, base, current } = attribute;
  const rule = attributes.store.ruleOf(attribute);
  const { min, max } = attributes.store.boundsOf(owner, rule);
  const unclamped = attributes.unclamped(owner, name, base);
  const modifiers = lasting.store
    .on(owner)
    .filter(({ periodUs }) => periodUs === null)
    .flatMap((active) =>
      active.modifiers
        .filter((modifier) => modifier.attribute === name)
        .map((modifier) => ({
          effect: active.effect,
          handle: active.id,
          source: follow(actors, active.source)?.id ?? null,
          op: modifier.op,
          channel: modifier.channel,
          magnitude: modifier.magnitude,
          stacks: active.stacks,
          value: stackedValue(modifier, active),
          inhibited: active.isInhibited,
        })),
    );
  const finite = (value: number): number | null => (Number.isFinite(value) ? value : null);
  const named = (bound: unknown): unknown => (typeof bound === 'string' ? bound : null);
  const applied = unclamped < min ? 'min' : unclamped > max ? 'max' : null;
  const clamp = {
    min: finite(min),
    max: finite(max),
    minAttribute: named(rule.min),
    maxAttribute: named(rule.max),
    applied,
  };
  return {
    name,
    set,
    base,
    current,
    modifiers: modifiers.sort((a, b) => a.channel - b.channel),
    unclamped: finite(unclamped),
    clamp,
  };
}

export const getAttribute = defineQuery({
  type: 'getAttribute',
  schema: onAttributeSchema,
  run: (layers: Layers, input) =>
    withAttribute(layers, input, (owner, attribute) => succeed(explain(layers, owner, attribute))),
});

export const setAttribute = defineCommand({
  type: 'setAttribute',
  schema: onAttributeSchema.extend({ base: z.number() }),
  run: (layers: Layers, input) =>
    withAttribute(layers, input, (owner, attribute) => {
      if (!layers.attributes.staysFinite(owner, attribute.name, input.base))
        return refuseInvalid([
          { path: ['base'], message: 'With its modifiers, the value would not be a finite number.' },
        ]);
      layers.attributes.setBase(owner, attribute, input.base, NO_CAUSE);
      layers.kernel.work.finish();
      return succeed(explain(layers, owner, attribute));
    }),
});
