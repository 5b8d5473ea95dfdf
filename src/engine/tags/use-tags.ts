import type { Kernel } from '../kernel/kernel.js';
import { succeed, type Result } from '../kernel/result.js';
import { TAGS } from './tag-name.js';

/** The declared spelling of a tag that a command names, after redirects. */
export function useTag({ content, definitions }: Kernel, tag: string): Result<string> {
  return definitions.find(TAGS, content.redirect(tag));
}

export function useTags(kernel: Kernel, tags: readonly string[]): Result<string[]> {
  const declared = new Set<string>();
  for (const tag of tags) {
    const found = useTag(kernel, tag);
    if (!found.ok) return found;
    declared.add(found.value);
  }
  return succeed([...declared]);
}
