import * as z from 'zod';
import type { DefinitionSet } from '../kernel/definition-catalog.js';
import { digest } from '../kernel/digest.js';
import { compareNames } from '../kernel/names.js';
import type { Discovered, WorldContent } from '../kernel/world-content.js';

/** Hashes of the content that a world had at hand, by part, so that a difference can be named. */
export const contentStampSchema = z.strictObject({
  hash: z.string().describe('Of all the rest.'),
  names: z.string().describe('Of the features, their dependencies, and the tags in ini and C++ files.'),
  owners: z
    .array(
      z.strictObject({
        feature: z.string().nullable().describe('Null for base content.'),
        definitions: z.string(),
        code: z.string().optional(),
      }),
    )
    .describe('Base content, and each feature that was registered.'),
});

export type ContentStamp = z.output<typeof contentStampSchema>;

export function hashDefinitions({ sections }: DefinitionSet): string {
  return digest(
    Array.from(sections, ([section, all]) => [
      section,
      all.map(({ name, definition }) => [name, definition]),
    ]),
  );
}

export function hashNames({ declarations, redirects, dependencies }: Discovered): string {
  const facts = [...declarations.map(({ section, name }) => [section, name]), ...redirects, ...dependencies];
  return digest(facts.map((fact) => JSON.stringify(fact)).sort());
}

function makeStamp(content: WorldContent): ContentStamp {
  const names = hashNames(content.discovered);
  const owners = content.catalog
    .sets()
    .sort((first, second) => compareNames(first.owner ?? '', second.owner ?? ''))
    .map((set) => ({
      feature: set.owner,
      definitions: hashDefinitions(set),
      code: content.codeHashOf(set.owner),
    }));
  return { hash: digest([names, owners]), names, owners };
}

/** Worked out once for each change of the content. */
export function stampOf(content: WorldContent): ContentStamp {
  return content.derive(makeStamp, '');
}
