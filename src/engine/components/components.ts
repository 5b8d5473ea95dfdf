import * as z from 'zod';
import { actorLineage } from '../actors/actor-classes.js';
import { ActorPart } from '../actors/actor-part.js';
import type { Actor } from '../actors/actor.js';
import type { Actors } from '../actors/actors.js';
import { Emitter } from '../kernel/emitter.js';
import { quote } from '../kernel/findings.js';
import type { Kernel } from '../kernel/kernel.js';
import { reference } from '../kernel/markers.js';
import { didYouMean, foldName } from '../kernel/names.js';
import { copyOf } from '../kernel/plain-data.js';
import { refuse, succeed, type Result } from '../kernel/result.js';
import { jsonSchema, namedRecord, nameSchema } from '../kernel/schemas.js';
import { runScript, type WorldReader } from '../kernel/script-world.js';
import type { WorldContent } from '../kernel/world-content.js';
import type { ComponentContext } from './behaviour.js';
import { COMPONENT_CLASSES, componentClassOf, type ComponentClass } from './component-classes.js';
import type { Extensions } from './extensions.js';

const MOST_PROPERTY_BYTES = 4 * 1024 * 1024;

export const componentClassFields = {
  components: z
    .array(reference(COMPONENT_CLASSES))
    .prefault([])
    .describe("Built-in components, added to its parent's."),
};

export interface ComponentClassFields {
  readonly components: readonly string[];
}

const componentSchema = z.strictObject({
  name: z.string(),
  class: nameSchema,
  owners: z.array(z.string()).readonly(),
  /** Shared with the class until it is first changed, and never changed in place. */
  properties: namedRecord(jsonSchema),
  /** The requests that share it. A built-in component has none. */
  requests: z.array(z.string()),
});

export type Component = z.output<typeof componentSchema>;

export function builtInComponentsOf(definitions: readonly Partial<ComponentClassFields>[]): string[] {
  return [...new Set(definitions.flatMap(({ components }) => components ?? []))];
}

function deriveBuiltIns(content: WorldContent, actorClass: string): string[] {
  return builtInComponentsOf(actorLineage<ComponentClassFields>(content, actorClass).definitions);
}

export interface Attachment {
  readonly actor: Actor;
  readonly component: Component;
}

/** The component instances on each actor. */
export class Components {
  readonly added = new Emitter<Attachment>();
  readonly removed = new Emitter<Attachment>();
  readonly changed = new Emitter<Attachment>();
  readonly #part: ActorPart<Component[]>;

  constructor(
    private readonly kernel: Kernel,
    private readonly actors: Actors,
    private readonly extensions: Extensions,
  ) {
    this.#part = new ActorPart(kernel, actors, 'components', z.array(componentSchema), () => []);
    actors.addAspect({
      spawned: (actor) =>
        kernel.content.derive(deriveBuiltIns, actor.class).forEach((name) => this.add(actor, name, name, [])),
      describe: (actor) => ({ components: this.of(actor).map((component) => this.describe(component)) }),
    });
    // Requests have been released by now, so this finds only built-in components from an optional dependency.
    kernel.definitions.withdrawn.listen((isWithdrawn) => {
      for (const { actor, component } of this.#all())
        if (isWithdrawn(component.owners)) this.remove(actor, component);
    });
    kernel.definitions.addAuditor(() =>
      this.#all().map(({ component }) => ({
        section: COMPONENT_CLASSES,
        name: component.class,
        owners: component.owners,
      })),
    );
  }

  of(actor: Actor): readonly Component[] {
    return this.#part.get(actor) ?? [];
  }

  classOf(component: Component): ComponentClass {
    return componentClassOf(this.kernel.content, component.class);
  }

  isAttached({ actor, component }: Attachment): boolean {
    return this.actors.isAlive(actor) && this.of(actor).includes(component);
  }

  find(actor: Actor, name: string): Component | undefined {
    const folded = foldName(name);
    return this.of(actor).find((component) => foldName(component.name) === folded);
  }

  require(actor: Actor, name: string): Result<Component> {
    const component = this.find(actor, name);
    if (component) return succeed(component);
    const hint = didYouMean(
      name,
      this.of(actor).map((each) => each.name),
    );
    return refuse('not_found', `The actor ${quote(actor.id)} has no component ${quote(name)}.${hint}`);
  }

  add(actor: Actor, className: string, name: string, requests: string[]): void {
    const { owners, properties, behaviour, lostBehaviour } = componentClassOf(this.kernel.content, className);
    if (lostBehaviour) throw new Error(`The code of the behaviour ${lostBehaviour} is not loaded.`);
    const attachment = { actor, component: { name, class: className, owners, properties, requests } };
    this.#part.edit(actor).push(attachment.component);
    this.actors.emit('component.added', actor, { name, class: className, properties });
    if (behaviour?.type.onAdded) {
      this.enqueueScript(attachment, 'onAdded', () =>
        behaviour.type.onAdded?.(behaviour.params, this.contextOf(attachment, this.kernel.scripts.writer)),
      );
    }
    this.added.emit(attachment);
  }

  remove(actor: Actor, component: Component): void {
    const components = this.#part.edit(actor);
    components.splice(components.indexOf(component), 1);
    if (components.length === 0) this.#part.clear(actor);
    this.actors.emit('component.removed', actor, { name: component.name, class: component.class });
    this.removed.emit({ actor, component });
  }

  merge(actor: Actor, component: Component, changes: Component['properties']): Result<Component> {
    const properties = { ...component.properties, ...changes };
    if (JSON.stringify(properties).length > MOST_PROPERTY_BYTES) {
      return refuse('too_large', `A component's properties may take at most ${MOST_PROPERTY_BYTES} bytes.`);
    }
    component.properties = properties;
    this.actors.touch(actor);
    this.actors.emit('actor.updated', actor, { component: component.name, properties: changes });
    this.changed.emit({ actor, component });
    return succeed(component);
  }

  describe({ name, class: className, properties, requests }: Component): object {
    const originOf = (request: string): object =>
      this.kernel.sources.originOf(this.extensions.get(request)?.source ?? null);
    return {
      name,
      class: className,
      properties,
      sources: requests.map((request) => ({ request, ...originOf(request) })),
    };
  }

  contextOf<World extends WorldReader>(
    { actor, component }: Attachment,
    world: World,
  ): ComponentContext<World> {
    return {
      world,
      actor: actor.id,
      component: component.name,
      properties: copyOf(component.properties),
    };
  }

  /** Calls a behaviour once what is under way has finished, if its component is still there. */
  enqueueScript(attachment: Attachment, hook: string, script: () => void): void {
    this.kernel.work.enqueue(
      `${attachment.component.class}.${hook}`,
      () => this.isAttached(attachment) && runScript(script),
    );
  }

  #all(): Attachment[] {
    return [...this.actors.all()].flatMap((actor) =>
      this.of(actor).map((component) => ({ actor, component })),
    );
  }
}
