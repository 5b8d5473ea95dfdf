import * as z from 'zod';
import type { TypedEntry } from '../kernel/markers.js';
import type { DeclaredName } from '../kernel/name-index.js';
import { foldName } from '../kernel/names.js';
import { succeed } from '../kernel/result.js';
import { nameSchema } from '../kernel/schemas.js';
import { defineAction, sideFields } from './action-type.js';
import { DATA_REGISTRIES } from './data-registries.js';
import { checkRows, rowFields, rowsOf } from './registry-rows.js';

export const addDataRegistryAction = defineAction({
  name: 'AddDataRegistry',
  description: 'Makes a data registry that exists only while the action is in place.',
  schema: z.strictObject({ registry: nameSchema, ...rowFields, ...sideFields }),
  check: (params) => checkRows(params),
  inWorld: {
    parts: (params) => [params],
    apply: (part, { registries }) =>
      succeed(
        registries.supply({ registry: part.registry, priority: 0, createsRegistry: true }, rowsOf(part)),
      ),
    resume: (part, { registries }, source) => registries.resupply(source, rowsOf(part)),
  },
});

/** So that other actions can name the registry that this one makes. The entry is still as it was written. */
export function registriesDeclaredBy({ type, registry }: TypedEntry): DeclaredName[] {
  const makesOne = foldName(type) === foldName(addDataRegistryAction.name) && typeof registry === 'string';
  return makesOne ? [{ section: DATA_REGISTRIES, name: registry }] : [];
}
