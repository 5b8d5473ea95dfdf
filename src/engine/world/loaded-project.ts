import type { DefinitionSet } from '../kernel/definition-catalog.js';
import type { Owner } from '../kernel/owner.js';
import type { EntryType, TypesByKind } from '../kernel/type-registry.js';
import { WorldContent, type Discovered } from '../kernel/world-content.js';
import { STOCK_TYPES } from './stock.js';

/** Base content or one feature, read and loaded. */
export interface LoadedOwner {
  readonly owner: Owner;
  readonly definitions: DefinitionSet;
  /** As they were while only registered, when the entries that wait for code were not yet linked. */
  readonly registered: DefinitionSet;
  readonly code?: { readonly hash: string; readonly types: TypesByKind<Record<string, EntryType>> };
}

export interface LoadedProject {
  readonly discovered: Discovered;
  readonly owners: readonly LoadedOwner[];
}

/** With every feature loaded. */
export function contentOf({ discovered, owners }: LoadedProject): WorldContent {
  const content = new WorldContent();
  content.setDiscovered(discovered);
  content.setTypes(null, STOCK_TYPES);
  for (const { owner, definitions, code } of owners) {
    if (code) content.setTypes(owner, code.types, code.hash);
    content.setDefinitions(owner, definitions);
  }
  return content;
}
