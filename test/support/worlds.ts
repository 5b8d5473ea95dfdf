import type { Files } from '../fixtures/temp-project.js';
import type { Client, Headers, Json, Reply } from './client.js';
import { probeCode } from './probe.js';
import { until } from './until.js';

/** One world of a server. Paths follow the world's own. */
export class TestWorld {
  readonly path: string;
  readonly stream: string;

  constructor(
    private readonly client: Client,
    readonly id: string,
  ) {
    this.path = `/v1/worlds/${id}`;
    this.stream = `worlds/${id}`;
  }

  get(path = ''): Promise<Reply> {
    return this.client.get(this.path + path);
  }

  read(path = ''): Promise<Json> {
    return this.client.read(this.path + path);
  }

  post(path: string, body?: unknown, headers?: Headers): Promise<Reply> {
    return this.client.post(this.path + path, body, headers);
  }

  delete(headers?: Headers): Promise<Reply> {
    return this.client.delete(this.path, headers);
  }

  spawn(id: string, actorClass = 'Hero', fields: object = {}): Promise<Reply> {
    return this.post('/actors', { id, class: actorClass, ...fields });
  }

  batch(commands: readonly unknown[], headers?: Headers): Promise<Reply> {
    return this.post('/commands', { commands }, headers);
  }

  choose(experience: string | null): Promise<Reply> {
    return this.client.put(`${this.path}/experience`, { experience });
  }

  async actorIds(): Promise<string[]> {
    return (await this.read('/actors?limit=10000')).items.map(({ id }: Json) => id);
  }

  async components(actor: string): Promise<string[]> {
    return (await this.read(`/actors/${actor}`)).components.map(({ name }: Json) => name);
  }

  async features(): Promise<string[]> {
    return (await this.read()).activeFeatures;
  }

  events(filter: Readonly<Record<string, string>> = {}, after?: string): Promise<Json[]> {
    return this.client.events(after, { stream: this.stream, ...filter });
  }

  /** Waits until it answers, as it does not while it is being loaded. */
  running(): Promise<Json> {
    return until(() => this.read(), `${this.id} to run`);
  }
}

/** Makes a world, with a manual clock unless the settings have another. */
export async function createWorld(client: Client, id: string, settings: object = {}): Promise<TestWorld> {
  const reply = await client.post('/v1/worlds', { id, clock: 'Manual', ...settings });
  if (reply.status !== 201) throw new Error(`Making ${id} answered ${reply.status}: ${reply.text}`);
  return new TestWorld(client, id);
}

export function spawns(count: number, prefix = 'a'): object[] {
  return Array.from({ length: count }, (_, index) => ({
    type: 'spawnActor',
    id: `${prefix}${index}`,
    class: 'Hero',
  }));
}

/** Feature data that defines a component and gives it to every hero. */
export function giving(component: string, more: Json = {}): string {
  const action = { type: 'AddComponents', components: [{ actorClass: 'Hero', componentClass: component }] };
  return JSON.stringify({
    ...more,
    componentClasses: { [component]: {} },
    actions: [action, ...(more.actions ?? [])],
  });
}

/**
 * A project with the class `Hero`, the probe, and classes that misbehave as they spawn: `Thrower`, `Spinner`
 * and `Quitter`. The action `Step { id }` runs in each world, where the probe can fail its step `<id> in <world>`.
 */
export function gameFiles(definitions: Json = {}): Files {
  const vices = ['Thrower', 'Spinner', 'Quitter'];
  const each = (define: (vice: string) => [string, object]): object => Object.fromEntries(vices.map(define));
  return {
    ...probeCode(`
      registry.addBehaviour({ name: 'Thrower', onAdded() { throw new Error('told to throw'); } });
      registry.addBehaviour({ name: 'Spinner', onAdded() { appendFileSync(beside('journal'), 'Spinner spins\\n'); for (;;); } });
      registry.addBehaviour({ name: 'Quitter', onAdded() { process.exit(3); } });
      registry.addAction({ name: 'Step', apply({ id }, world) {
        if (existsSync(beside('fail ' + id + ' in ' + world.id))) throw new Error('told to fail');
      } });
      registry.addAction({ name: 'QuitLater', apply() { setTimeout(() => process.exit(3)); } });`),
    'Content/Game.gameplay.yaml': {
      ...definitions,
      actorClasses: {
        Hero: { extends: 'Character' },
        ...each((vice) => [vice, { components: [`${vice}Part`] }]),
        ...definitions.actorClasses,
      },
      componentClasses: {
        ...each((vice) => [`${vice}Part`, { behaviour: { type: vice } }]),
        ...definitions.componentClasses,
      },
    },
  };
}
