import { stringify } from 'csv-stringify/sync';
import type { Feature } from '../../protocol/features.js';

const namesOf = (list: readonly { name: string }[]): string => list.map(({ name }) => name).join(' ');

const COLUMNS: Readonly<Record<string, (feature: Feature) => string>> = {
  name: (feature) => feature.name,
  friendlyName: (feature) => feature.friendlyName,
  description: (feature) => feature.description,
  version: (feature) => feature.version,
  state: (feature) => feature.state,
  targetState: (feature) => feature.targetState,
  initialState: (feature) => feature.initialState,
  enabled: (feature) => String(feature.enabled),
  allowed: (feature) => String(feature.allowed),
  deniedReason: (feature) => feature.deniedReason ?? '',
  dependencies: (feature) => namesOf(feature.dependencies),
  holders: (feature) => namesOf(feature.holders),
  error: (feature) => feature.error?.message ?? '',
  url: (feature) => feature.url,
};

export function featuresToCsv(features: readonly Feature[]): string {
  const rows = features.map((feature) => Object.values(COLUMNS).map((read) => read(feature)));
  return stringify([Object.keys(COLUMNS), ...rows], {
    escape_formulas: true,
    record_delimiter: 'windows',
    quoted_match: /[\r\n]/,
  });
}
