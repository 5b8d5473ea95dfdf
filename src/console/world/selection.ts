import { setQuery } from '../ui/place.js';

export function selectWorld(id: string | undefined): void {
  setQuery({ id, actor: undefined, preset: undefined, q: undefined });
}

/** The world goes into the address too, since it may have been shown only for being the first. */
export function selectActor(world: string, actor: string | undefined): void {
  setQuery({ id: world, actor });
}
