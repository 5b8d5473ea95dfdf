import * as z from 'zod';
import { defineQuery, lookupSchema } from '../kernel/command.js';
import type { DefinitionSection } from '../kernel/definition-section.js';
import { quote } from '../kernel/findings.js';
import type { Kernel } from '../kernel/kernel.js';
import { NameMap } from '../kernel/name-map.js';
import { didYouMean, foldName } from '../kernel/names.js';
import { pageBy, pageFields } from '../kernel/paging.js';
import { recordSchema, type Collection } from '../kernel/records.js';
import { mapResult, refuse, succeed, type Result } from '../kernel/result.js';
import { nameSchema } from '../kernel/schemas.js';
import { checkRows, rowFields, rowsOf, type RowFields, type Rows } from './registry-rows.js';

export const DATA_REGISTRIES = 'dataRegistries';

export const dataRegistriesSection: DefinitionSection<RowFields> = {
  name: DATA_REGISTRIES,
  description: 'Tables of named rows, which features can add to and override.',
  shape: 'map',
  schema: z.strictObject(rowFields),
  check: checkRows,
};

/** Its id is the source of the action that added it. */
const supplySchema = recordSchema.extend({
  registry: nameSchema,
  priority: z.number(),
  createsRegistry: z.boolean(),
});

type Supply = z.output<typeof supplySchema>;

interface Stratum {
  readonly rows: Rows;
  readonly source: { readonly priority: number };
}

interface Row {
  readonly name: string;
  readonly value: unknown;
  readonly source: object;
}

/** What features have added to each registry in one world. The rows themselves stay with the definitions. */
export class DataRegistries {
  readonly #supplies: Collection<Supply>;
  readonly #rows = new Map<string, Rows>();

  constructor(private readonly kernel: Kernel) {
    this.#supplies = kernel.records.claim('registrySources', supplySchema);
    kernel.sources.released.listen((source) => {
      const supply = this.#supplies.get(String(source));
      if (supply) this.#supplies.delete(supply);
      this.#rows.delete(String(source));
    });
  }

  /** For the action that is being applied. */
  supply(fields: Omit<Supply, 'id' | 'serial'>, rows: Rows): void {
    const id = String(this.kernel.sources.current);
    this.#supplies.add({ id, serial: this.kernel.nextSerial(), ...fields });
    this.#rows.set(id, rows);
  }

  resupply(source: number, rows: Rows): void {
    this.#rows.set(String(source), rows);
  }

  list(registry: string): Result<Row[]> {
    return mapResult(this.#strataOf(registry), (strata) => {
      const rows = new NameMap<Row>();
      for (const { rows: own, source } of strata) {
        for (const [name, value] of Object.entries(own))
          if (!rows.has(name)) rows.set(name, { name, value, source });
      }
      return rows.values();
    });
  }

  find(registry: string, row: string): Result<Row> {
    const strata = this.#strataOf(registry);
    if (!strata.ok) return strata;
    const folded = foldName(row);
    for (const { rows, source } of strata.value) {
      const name = Object.hasOwn(rows, row) ? row : Object.keys(rows).find((key) => foldName(key) === folded);
      if (name !== undefined) return succeed({ name, value: rows[name], source });
    }
    const hint = didYouMean(
      row,
      strata.value.flatMap(({ rows }) => Object.keys(rows)),
    );
    return refuse(
      'not_found',
      `The registry ${quote(registry)} has no row ${quote(row)} in this world.${hint}`,
    );
  }

  /** Highest priority first, and of equals the earlier. */
  #strataOf(registry: string): Result<Stratum[]> {
    const { content, definitions, sources } = this.kernel;
    const supplies = [...this.#supplies.values()].filter(
      (supply) => foldName(supply.registry) === foldName(registry),
    );
    const defined = content.catalog.find(DATA_REGISTRIES, registry);
    if (defined && !definitions.isUsable(defined.owner))
      return definitions.refuseInactive(defined.name, defined.owner);
    if (!defined && !supplies.some((supply) => supply.createsRegistry)) {
      const hint = didYouMean(
        registry,
        content.catalog.list(DATA_REGISTRIES).map(({ name }) => name),
      );
      return refuse('not_found', `There is no data registry ${quote(registry)} in this world.${hint}`);
    }
    const strata = supplies.map(({ id, priority }): Stratum => ({
      rows: this.#rows.get(id) ?? {},
      source: { priority, ...sources.originOf(Number(id)) },
    }));
    if (defined) {
      const source = { priority: 0, ...(defined.owner !== null && { feature: defined.owner }) };
      strata.unshift({ rows: rowsOf(defined.definition as RowFields), source });
    }
    return succeed(strata.sort((first, second) => second.source.priority - first.source.priority));
  }
}

interface Layers {
  readonly registries: DataRegistries;
}

export const listRegistryRows = defineQuery({
  type: 'listRegistryRows',
  schema: z.strictObject({ registry: lookupSchema, ...pageFields }),
  run: ({ registries }: Layers, query) =>
    mapResult(registries.list(query.registry), (rows) =>
      pageBy(
        rows,
        ({ name }) => name,
        query,
        (row) => row,
      ),
    ),
});

export const getRegistryRow = defineQuery({
  type: 'getRegistryRow',
  schema: z.strictObject({ registry: lookupSchema, row: lookupSchema }),
  run: ({ registries }: Layers, { registry, row }) => registries.find(registry, row),
});
