import type { Client } from '../../client/index.js';
import { fieldsIn, listIn, textIn } from '../scene/fields.js';

/** An experience that says how it is drawn. */
export interface Game {
  readonly name: string;
  /** The id of the world in which every console plays it. */
  readonly world: string;
  readonly pawnClass: string | undefined;
}

interface Definition {
  readonly name: string;
  readonly definition: unknown;
}

export async function readGames(client: Client, options: { signal: AbortSignal }): Promise<Game[]> {
  const read = (section: string): Promise<Definition[]> =>
    client.all('listDefinitions', { section }, options);
  return gamesAmong(...(await Promise.all([read('experiences'), read('actionSets')])));
}

/** Those that add a `Scene` widget, by an action of their own or of one of their sets. */
export function gamesAmong(experiences: readonly Definition[], actionSets: readonly Definition[]): Game[] {
  const scenic = new Set(actionSets.filter(addsScene).map(({ name }) => name.toLowerCase()));
  return experiences.flatMap((experience) => {
    const { name } = experience;
    const fields = fieldsIn(experience.definition);
    const usesScenicSet = listIn(fields?.actionSets).some((set) => scenic.has(String(set).toLowerCase()));
    if (!usesScenicSet && !addsScene(experience)) return [];
    const world = `play-${name.toLowerCase().replace(/[^\w.:-]/g, '-')}`.slice(0, 128);
    return { name, world, pawnClass: textIn(fields?.defaultPawn) };
  });
}

function addsScene({ definition }: Definition): boolean {
  return listIn(fieldsIn(definition)?.actions)
    .flatMap((action) => listIn(fieldsIn(action)?.widgets))
    .some((widget) => fieldsIn(widget)?.widget === 'Scene');
}
