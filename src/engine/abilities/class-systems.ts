import * as z from 'zod';
import { actorLineage } from '../actors/actor-classes.js';
import { caselessEnum } from '../kernel/schemas.js';
import type { WorldContent } from '../kernel/world-content.js';
import type { AbilityLayers } from './ability-layers.js';
import { BY_CLASS, type Claim } from './ability-records.js';
import {
  bundleFields,
  claimsFor,
  flattenBundles,
  giveBundle,
  type Bundle,
  type BundleDefinition,
} from './bundles.js';

const ON_PLAYER_STATE = 'PlayerState';
const REPLICATION_MODES = ['Mixed', 'Full', 'Minimal'] as const;

export const abilitySystemFields = {
  abilitySystem: z
    .union([
      z.strictObject({
        ...bundleFields,
        replicationMode: caselessEnum(REPLICATION_MODES)
          .optional()
          .describe('Which players see its effects. Inherited, and Mixed by default.'),
      }),
      caselessEnum([ON_PLAYER_STATE]),
    ])
    .optional()
    .describe(
      "A system of its own, added to its parent's. `PlayerState` says that it always uses its player state's.",
    ),
};

export type ReplicationMode = (typeof REPLICATION_MODES)[number];

export type ClassSystem =
  | { readonly kind: 'none' | 'playerState' }
  | { readonly kind: 'own'; readonly bundle: Bundle; readonly claims: (readonly Claim[])[] };

export function classSystemOf(content: WorldContent, className: string): ClassSystem {
  return content.derive(resolve, className);
}

function resolve(content: WorldContent, className: string): ClassSystem {
  const { definitions } = actorLineage<{ abilitySystem?: BundleDefinition | typeof ON_PLAYER_STATE }>(
    content,
    className,
  );
  const systems = definitions.flatMap(({ abilitySystem }) => abilitySystem ?? []);
  if (systems.length === 0) return { kind: 'none' };
  if (systems.at(-1) === ON_PLAYER_STATE) return { kind: 'playerState' };
  const bundle = flattenBundles(
    content,
    systems.filter((each) => each !== ON_PLAYER_STATE),
  );
  return { kind: 'own', bundle, claims: claimsFor(bundle, BY_CLASS) };
}

export function replicationModeOf(content: WorldContent, className: string): ReplicationMode {
  return content.derive(resolveMode, className);
}

function resolveMode(content: WorldContent, className: string): ReplicationMode {
  const { definitions } = actorLineage<{
    abilitySystem?: { replicationMode?: ReplicationMode } | typeof ON_PLAYER_STATE;
  }>(content, className);
  const modes = definitions.map(({ abilitySystem }) =>
    typeof abilitySystem === 'object' ? abilitySystem.replicationMode : undefined,
  );
  return modes.findLast((mode) => mode !== undefined) ?? 'Mixed';
}

/** Gives each new actor the system that its class asks for. */
export function connectClassSystems(layers: AbilityLayers): void {
  const { content } = layers.kernel;
  layers.sets.forecasts.push((className) => {
    const system = classSystemOf(content, className);
    return system.kind === 'own' ? system.bundle.attributeSets : [];
  });
  layers.actors.addAspect({
    spawned(actor) {
      const system = classSystemOf(content, actor.class);
      if (system.kind !== 'own') return;
      layers.systems.create(actor, 'class');
      giveBundle(layers, actor, system.bundle, BY_CLASS, system.claims);
    },
  });
}
