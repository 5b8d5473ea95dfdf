/** Lets what happens on a system start abilities and end their waits. All of it is queued, so no ability runs inside an effect. */
import type { Actor } from '../actors/actor.js';
import type { TagChange } from '../attributes/owned-tags.js';
import type { GameplayEvent } from '../attributes/systems.js';
import { hasTag, satisfies } from '../tags/tag-query.js';
import type { AbilityLayers } from './ability-layers.js';
import type { Activation, Grant } from './ability-records.js';
import type { Signal } from './ability-step.js';

export function connectTriggers(layers: AbilityLayers): void {
  const { kernel, systems, tags, attributes, lasting, grants, abilities } = layers;
  systems.eventSent.listen(({ owner, event }) => {
    if (abilities.grantsOf(owner).length > 0)
      kernel.work.enqueue(event.tag, () => deliverEvent(layers, owner, event));
  });
  tags.changed.listen((change) => {
    enqueueSignal(layers, change.owner, { kind: 'tags' });
    for (const grant of abilities.grantsOf(change.owner)) reactToTags(layers, grant, change);
  });
  attributes.changed.listen(({ owner, attribute, previous }) => {
    if (abilities.runningOn(owner).length > 0)
      enqueueSignal(layers, owner, { kind: 'attribute', name: attribute.name, previous });
  });
  lasting.lapsed.listen(
    ({ owner, active, ending }) => ending && enqueueSignal(layers, owner, { kind: 'effect-removed', active }),
  );
  grants.granted.listen(({ owner, grant }) => {
    const trigger = abilities
      .definitionOf(grant)
      .triggers.find(({ source, tag }) => source === 'OwnedTagPresent' && hasTag(tags.of(owner), tag));
    if (trigger) enqueueActivation(layers, owner, grant, trigger.tag);
  });
}

/** Ends the waits that hear a signal, at once. Returns the activations that heard it. */
export function sendSignal(
  { activations }: AbilityLayers,
  listeners: readonly Activation[],
  signal: Signal,
): Activation[] {
  return listeners.filter((activation) => {
    const run = activations.runOf(activation);
    const wait = run && activations.runner.findListener(run, signal);
    if (wait) activations.runner.resume(activation, wait, signal);
    return wait !== undefined;
  });
}

/** Waits are asked now, as the state may have moved on by the time that they resume. */
function enqueueSignal(
  { kernel, abilities, activations }: AbilityLayers,
  owner: Actor,
  signal: Signal,
): void {
  for (const activation of abilities.runningOn(owner)) {
    const run = activation.waits.length > 0 ? activations.runOf(activation) : undefined;
    const wait = run && activations.runner.findListener(run, signal);
    if (wait)
      kernel.work.enqueue(activation.ability, () => activations.runner.resume(activation, wait, signal));
  }
}

/** Waits first, so that an ability which this event starts does not also hear it. */
function deliverEvent(layers: AbilityLayers, owner: Actor, event: GameplayEvent): void {
  const { abilities, activations } = layers;
  sendSignal(
    layers,
    abilities.runningOn(owner).filter((activation) => activation !== event.sender),
    { kind: 'event', event },
  );
  for (const grant of abilities.grantsOf(owner)) {
    const isTriggered = abilities
      .definitionOf(grant)
      .triggers.some(({ source, tag }) => source === 'GameplayEvent' && satisfies(event.tag, tag));
    if (isTriggered && abilities.grantsOf(owner).includes(grant))
      activations.activate(owner, grant, { event });
  }
}

function reactToTags(layers: AbilityLayers, grant: Grant, { owner, before, after }: TagChange): void {
  const { kernel, abilities, activations } = layers;
  for (const { source, tag } of abilities.definitionOf(grant).triggers) {
    if (source === 'GameplayEvent' || hasTag(before, tag) === hasTag(after, tag)) continue;
    if (hasTag(after, tag))
      return enqueueActivation(layers, owner, grant, source === 'OwnedTagPresent' ? tag : undefined);
    if (source !== 'OwnedTagPresent') continue;
    for (const activation of abilities.runsOf(owner, grant))
      kernel.work.enqueue(grant.ability, () => activations.end(activation, `Its owner lost ${tag}.`));
  }
}

function enqueueActivation(
  { kernel, abilities, activations, tags }: AbilityLayers,
  owner: Actor,
  grant: Grant,
  neededTag: string | undefined,
): void {
  kernel.work.enqueue(grant.ability, () => {
    const isStillDue =
      abilities.grantsOf(owner).includes(grant) &&
      (neededTag === undefined || hasTag(tags.of(owner), neededTag));
    if (isStillDue) activations.activate(owner, grant, {});
  });
}
