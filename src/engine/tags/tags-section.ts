import * as z from 'zod';
import type { DefinitionSection } from '../kernel/definition-section.js';
import { checkTagName, declareTag, TAGS, type DeclaredTag } from './tag-name.js';

export const tagsSection: DefinitionSection<DeclaredTag> = {
  name: TAGS,
  description: 'Gameplay tags, each a name or { name, comment }. A tag may be declared many times.',
  shape: 'list',
  schema: z
    .union([z.string().trim(), z.strictObject({ name: z.string().trim(), comment: z.string().default('') })])
    .transform((tag) => (typeof tag === 'string' ? { name: tag, comment: '' } : tag)),
  nameOf: ({ name }) => name,
  declares: declareTag,
  check({ name }) {
    const warning = checkTagName(name);
    return warning === undefined ? [] : [{ ...warning, path: [] }];
  },
};
