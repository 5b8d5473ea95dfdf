import { EntitySchema } from 'typeorm';
import { integerColumn, primary, textColumn } from '../platform/database/columns.js';

export interface PauserRow {
  /** Folded. */
  readonly feature: string;
  readonly tag: string;
  readonly timeoutMs: number;
}

export const pauserEntity = new EntitySchema<PauserRow>({
  name: 'feature_pausers',
  columns: {
    feature: primary(textColumn('feature')),
    tag: primary(textColumn('tag')),
    timeoutMs: integerColumn('timeout_ms'),
  },
});
