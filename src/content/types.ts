import type { Dependency } from '../engine/features/dependency.js';
import type { BuiltInState } from '../engine/features/states.js';
import type { Failure } from '../engine/kernel/result.js';

export interface ContentLimits {
  readonly maxFileBytes: number;
  /** How many values the aliases of one YAML file may expand to. */
  readonly maxYamlAliases: number;
  /** Of YAML too. */
  readonly maxJsonDepth: number;
  /** How long a project's code may take to import and to run its default export. */
  readonly hookTimeoutSeconds: number;
}

/** Something wrong with a file. `file` is relative to the project, with forward slashes. */
export interface Diagnostic {
  readonly severity: 'error' | 'warning';
  readonly code: string;
  readonly message: string;
  readonly file: string;
  readonly line?: number;
  /** Where in the file's data, such as `actions[0].type`. */
  readonly path?: string;
}

/** A feature as discovery finds it. */
export interface FeaturePlugin {
  readonly name: string;
  /** `file:` and the descriptor's path, relative to the project; or `installbundle:` and the name. */
  readonly url: string;
  /** Absolute. */
  readonly folder: string;
  readonly friendlyName: string;
  readonly description: string;
  readonly version: string;
  readonly initialState: BuiltInState;
  readonly enabled: boolean;
  /** The enabled entries of its `Plugins`, as written. Each is a dependency or an external plugin. */
  readonly references: readonly Dependency[];
  /** Named as their own descriptors' files spell them. */
  readonly dependencies: readonly Dependency[];
  readonly externalPlugins: readonly string[];
  /** The descriptor's top-level values, by folded key. */
  readonly fields: ReadonlyMap<string, unknown>;
  readonly warnings: readonly Diagnostic[];
  /** A descriptor that cannot be read, a duplicate name or a dependency cycle. */
  readonly failure?: Failure;
  /** Only for a feature that is not part of the project. */
  readonly bundle?: BundleSource & { readonly isDownloaded: boolean };
}

export interface BundleSource {
  readonly url: string;
  /** Of the zip file, in lower case. */
  readonly sha256: string;
}

/** `[/Script/GameFeatures.GameFeaturesSubsystemSettings]` of `DefaultGame.ini`. */
export interface SubsystemSettings {
  readonly enabledPlugins: readonly string[];
  readonly disabledPlugins: readonly string[];
  readonly additionalPluginMetadataKeys: readonly string[];
}

export type { TagListing } from '../engine/tags/tag-listing.js';

export interface DefinitionListing {
  readonly name: string;
  /** The feature that defines it, or null for base content. */
  readonly owner: string | null;
  readonly file: string;
  readonly definition: unknown;
}
