import * as z from 'zod';
import { ACTOR_CLASSES } from '../actors/actor-classes.js';
import type { Actor } from '../actors/actor.js';
import type { ComponentLayers } from '../components/component-layers.js';
import type { Extension, ExtensionKind } from '../components/extensions.js';
import { recordSchema, type Collection } from '../kernel/records.js';
import { mapResult, type Result } from '../kernel/result.js';
import { jsonSchema, namedRecord } from '../kernel/schemas.js';
import { sourceSchema } from '../kernel/sources.js';

const fieldsSchema = namedRecord(jsonSchema);

type Fields = z.output<typeof fieldsSchema>;

/** The field of an actor's view that lists each sort of entry, and what its events start with. */
const ON_ACTORS = { widgets: 'widget', inputMappings: 'input-mapping' } as const;
const ON_THE_WORLD = { gameplayCues: 'gameplay-cue', cheats: 'cheat' } as const;

const worldEntrySchema = recordSchema.extend({
  list: z.enum(['gameplayCues', 'cheats']),
  source: sourceSchema,
  fields: fieldsSchema,
});

type WorldEntry = z.output<typeof worldEntrySchema>;

export interface ActorEntry {
  readonly actorClass: string;
  readonly waitFor?: string | undefined;
  readonly fields: Fields;
}

/** Entries that mean nothing to the rules: clients read them from an actor or the world, and hear when they change. */
export class ClientEntries {
  readonly #entries: Collection<WorldEntry>;
  readonly #kinds: Record<keyof typeof ON_ACTORS, ExtensionKind<Fields>>;

  constructor(private readonly layers: ComponentLayers) {
    const { kernel, actors, extensions } = layers;
    this.#entries = kernel.records.claim('entries', worldEntrySchema);
    this.#kinds = { widgets: this.#addKind('widgets'), inputMappings: this.#addKind('inputMappings') };
    const listOn = (actor: Actor, kind: ExtensionKind<Fields>): object[] =>
      extensions.on(actor, kind).map((each) => this.#describe(each));
    actors.addAspect({
      describe: (actor) => ({
        widgets: listOn(actor, this.#kinds.widgets),
        inputMappings: listOn(actor, this.#kinds.inputMappings),
      }),
    });
    kernel.sources.released.listen((source) => {
      for (const entry of [...this.#entries.values()].filter((each) => each.source === source)) {
        this.#entries.delete(entry);
        kernel.emit(`${ON_THE_WORLD[entry.list]}.removed`, this.#describe({ gift: entry.fields, source }));
      }
    });
  }

  addToActors(list: keyof typeof ON_ACTORS, { actorClass, waitFor, fields }: ActorEntry): Result<unknown> {
    const { kernel, extensions } = this.layers;
    return mapResult(kernel.definitions.use(ACTOR_CLASSES, actorClass), (name) =>
      extensions.add(this.#kinds[list], { actorClass: name, waitFor, gift: fields }),
    );
  }

  addToWorld(list: keyof typeof ON_THE_WORLD, fields: Fields): void {
    const { kernel } = this.layers;
    const [serial, source] = [kernel.nextSerial(), kernel.sources.current];
    this.#entries.add({ id: String(serial), serial, list, source, fields });
    kernel.emit(`${ON_THE_WORLD[list]}.added`, this.#describe({ gift: fields, source }));
  }

  ofWorld(list: keyof typeof ON_THE_WORLD): Fields[] {
    return [...this.#entries.values()]
      .filter((entry) => entry.list === list)
      .map(({ fields, source }) => this.#describe({ gift: fields, source }));
  }

  #addKind(list: keyof typeof ON_ACTORS): ExtensionKind<Fields> {
    const { actors, extensions } = this.layers;
    const kind: ExtensionKind<Fields> = {
      name: list,
      schema: fieldsSchema,
      give: (actor, extension) => actors.emit(`${ON_ACTORS[list]}.added`, actor, this.#describe(extension)),
      take: (actor, extension) => actors.emit(`${ON_ACTORS[list]}.removed`, actor, this.#describe(extension)),
    };
    extensions.addKind(kind);
    return kind;
  }

  #describe({ gift, source }: Pick<Extension<Fields>, 'gift' | 'source'>): Fields {
    return { ...gift, source: this.layers.kernel.sources.originOf(source) };
  }
}
