import { addAbilityLayers } from '../abilities/add-ability-layers.js';
import { AbilityRequests } from '../actions/ability-requests.js';
import type { ActionLayers } from '../actions/action-type.js';
import { ClientEntries } from '../actions/client-entries.js';
import { DataRegistries } from '../actions/data-registries.js';
import { Reconciler } from '../actions/reconciler.js';
import { Actors } from '../actors/actors.js';
import { addSpaceLayers } from '../actors/movement.js';
import { addAttributeLayers } from '../attributes/attribute-layers.js';
import { addComponentLayers } from '../components/component-layers.js';
import type { Kernel } from '../kernel/kernel.js';
import { toSeconds } from '../kernel/time.js';
import { Players, type PlayerLayers } from '../players/players.js';
import { addTargetingLayers } from '../targeting/targeting-layers.js';

export interface WorldLayers extends ActionLayers, PlayerLayers {
  readonly reconciler: Reconciler;
  /** The world's own view. */
  describe(): object;
}

/** Builds each layer on those below it. Each takes up its own saved records as it is built. */
export function createLayers(id: string, kernel: Kernel): WorldLayers {
  const actors = new Actors(kernel);

  const components = addComponentLayers(addSpaceLayers({ kernel, actors }));
  const abilities = addAbilityLayers(addTargetingLayers(addAttributeLayers(components)));
  const actions = {
    ...abilities,
    abilityRequests: new AbilityRequests(abilities),
    registries: new DataRegistries(kernel),
    entries: new ClientEntries(components),
  };
  const layers: WorldLayers = {
    ...actions,
    reconciler: new Reconciler(id, actions),
    players: new Players(abilities),
    describe: () => describeWorld(id, layers),
  };
  return layers;
}

function describeWorld(id: string, { kernel, actors, reconciler, entries }: WorldLayers): object {
  const { experienceName: name, experience, experienceError: error = null } = reconciler;
  const { defaultPawn = null, playerState = null } = experience ?? {};
  return {
    id,
    status: 'Running',
    ...kernel.header.settings,
    time: toSeconds(kernel.header.timeUs),
    actorCount: actors.count,
    activeFeatures: reconciler.activeFeatures,
    experience:
      name === undefined
        ? null
        : { name, state: error ? 'Failed' : 'Loaded', error, defaultPawn, playerState },
    gameplayCues: entries.ofWorld('gameplayCues'),
  };
}
