import { NameMap } from '../kernel/name-map.js';
import type { NameIndex } from '../kernel/name-index.js';
import { compareNames } from '../kernel/names.js';
import { TAGS } from './tag-name.js';

export interface TagListing {
  readonly name: string;
  readonly comment: string;
  readonly explicit: boolean;
  /** The files that declare it. */
  readonly sources: readonly string[];
}

/** Each tag once, sorted, with the first spelling and the first comment that anyone wrote for it. */
export function listTags(indexes: readonly NameIndex[]): TagListing[] {
  const tags = new NameMap<{ name: string; comment: string; explicit: boolean; sources: Set<string> }>();
  for (const index of indexes) {
    for (const { name, comment = '', implied, file } of index.declarationsOf(TAGS)) {
      const tag = tags.get(name) ?? { name, comment: '', explicit: false, sources: new Set<string>() };
      tags.set(name, tag);
      if (implied) continue;
      if (!tag.explicit) tag.name = name;
      tag.explicit = true;
      tag.comment ||= comment;
      if (file !== undefined) tag.sources.add(file);
    }
  }
  return tags
    .values()
    .map((tag) => ({ ...tag, sources: [...tag.sources] }))
    .sort((first, second) => compareNames(first.name, second.name));
}
