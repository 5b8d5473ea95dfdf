import type { Dependency } from '../../engine/features/dependency.js';
import { BUILT_IN_STATES, type BuiltInState } from '../../engine/features/states.js';
import type { NameMap } from '../../engine/kernel/name-map.js';
import { didYouMean, foldName } from '../../engine/kernel/names.js';
import type { FeaturePlugin } from '../types.js';
import type { DescriptorFields } from './descriptor-fields.js';

export type Descriptor = Omit<FeaturePlugin, 'name' | 'url' | 'folder' | 'warnings' | 'failure' | 'bundle'>;

const STATE_KEY = 'BuiltInInitialFeatureState';

/** Each with the state at which a feature stops when it is false. */
const LEGACY_KEYS: readonly (readonly [string, BuiltInState])[] = [
  ['BuiltInAutoRegister', 'Installed'],
  ['BuiltInAutoLoad', 'Registered'],
  ['BuiltInAutoActivate', 'Loaded'],
];

/** Stands in for a descriptor that cannot be read. */
export function emptyDescriptor(name: string): Descriptor {
  return {
    friendlyName: name,
    description: '',
    version: '',
    initialState: 'Installed',
    enabled: true,
    references: [],
    dependencies: [],
    externalPlugins: [],
    fields: new Map(),
  };
}

/** `enabled` is the descriptor's own say, which the project may overrule. */
export function interpretDescriptor(
  name: string,
  fields: DescriptorFields,
  features: NameMap<unknown>,
): Descriptor {
  const type = fields.get('Type');
  if (typeof type === 'string' && foldName(type) === 'gamefeature') {
    fields.warn(
      'needless_type',
      'This key has no effect: its place under GameFeatures makes a plugin a feature.',
      'Type',
    );
  }
  if (fields.flag('ExplicitlyLoaded') !== true) {
    fields.warn(
      'not_explicitly_loaded',
      'Unreal expects "ExplicitlyLoaded": true of a feature.',
      'ExplicitlyLoaded',
    );
  }
  return {
    friendlyName: fields.text('FriendlyName') || name,
    description: fields.text('Description') ?? '',
    version: fields.text('VersionName') || (fields.text('Version') ?? ''),
    initialState: initialStateOf(fields),
    enabled: fields.flag('EnabledByDefault') ?? true,
    ...resolveReferences(referencesOf(fields), features),
    fields: fields.byFoldedKey(),
  };
}

function initialStateOf(fields: DescriptorFields): BuiltInState {
  for (const [key] of LEGACY_KEYS) {
    if (fields.get(key) !== undefined)
      fields.warn('legacy_key', `This is a legacy key. Use "${STATE_KEY}".`, key);
  }
  const value = fields.get(STATE_KEY);
  if (value === undefined) return LEGACY_KEYS.find(([key]) => fields.flag(key) === false)?.[1] ?? 'Active';
  const written = typeof value === 'string' ? value.trim() : JSON.stringify(value);
  const state = BUILT_IN_STATES.find((known) => foldName(known) === foldName(written));
  if (state === undefined) {
    const message = `"${written.slice(0, 100)}" is not one of ${BUILT_IN_STATES.join(', ')}, so Active is used.`;
    fields.warn('unknown_state', message + didYouMean(written, BUILT_IN_STATES), STATE_KEY);
  }
  return state ?? 'Active';
}

function referencesOf(fields: DescriptorFields): Dependency[] {
  const references: Dependency[] = [];
  for (const [name, entry] of fields.plugins()) {
    const enabled = entry.flag('Enabled');
    if (enabled === undefined)
      entry.warn('ignored_value', 'This entry is ignored: it lacks "Enabled": true.');
    if (!enabled) continue;
    references.push({
      name,
      activate: entry.flag('Activate') ?? false,
      optional: entry.flag('Optional') ?? false,
    });
  }
  return references;
}

/** Tells the references that name one of `features` from those that do not. */
export function resolveReferences(
  references: readonly Dependency[],
  features: NameMap<unknown>,
): Pick<Descriptor, 'references' | 'dependencies' | 'externalPlugins'> {
  const dependencies: Dependency[] = [];
  const externalPlugins: string[] = [];
  for (const reference of references) {
    const name = features.declaredName(reference.name);
    if (name === undefined) externalPlugins.push(reference.name);
    else dependencies.push({ ...reference, name });
  }
  return { references, dependencies, externalPlugins };
}
