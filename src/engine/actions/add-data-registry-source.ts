import * as z from 'zod';
import { reference } from '../kernel/markers.js';
import { succeed } from '../kernel/result.js';
import { defineAction, sideFields } from './action-type.js';
import { DATA_REGISTRIES } from './data-registries.js';
import { checkRows, rowFields, rowsOf } from './registry-rows.js';

export const addDataRegistrySourceAction = defineAction({
  name: 'AddDataRegistrySource',
  description: 'Adds rows to a data registry, or overrides them.',
  schema: z.strictObject({
    registry: reference(DATA_REGISTRIES),
    priority: z
      .number()
      .default(0)
      .describe(
        "The highest gives the whole row. The registry's own rows have 0, and the earlier wins a tie.",
      ),
    ...rowFields,
    ...sideFields,
  }),
  check: (params) => checkRows(params),
  inWorld: {
    parts: (params) => [params],
    apply: ({ registry, priority, ...part }, { registries }) =>
      succeed(registries.supply({ registry, priority, createsRegistry: false }, rowsOf(part))),
    resume: (part, { registries }, source) => registries.resupply(source, rowsOf(part)),
  },
});
