import { readFileSync } from 'node:fs';
import { Ajv2020, type ValidateFunction } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { generateSync } from 'json-schema-faker';
import type { Json } from '../support/client.js';
import type { Dice } from './dice.js';

/** One of the committed documents in `openapi/`: makes values from its schemas, and holds values to them. */
export class ApiDocument {
  readonly root: Json;
  readonly #ajv = new Ajv2020({ strict: false, validateSchema: false, inlineRefs: false });
  readonly #validators = new Map<string, ValidateFunction>();

  constructor(file: string) {
    const text = readFileSync(new URL(`../../openapi/${file}`, import.meta.url), 'utf8');
    // The generator looks for named schemas only under `$defs`.
    this.root = JSON.parse(text.replaceAll(/"#\/(?:components\/schemas|definitions)\//g, '"#/$defs/'));
    addFormats(this.#ajv);
    this.#ajv.addSchema({ $defs: this.named }, 'named');
  }

  get named(): Json {
    return this.root.components?.schemas ?? this.root.definitions;
  }

  generate(schema: Json, dice: Dice): Json {
    return generateSync(
      { ...schema, $defs: this.named },
      {
        seed: dice.below(2 ** 31),
        optionalsProbability: dice.pick([0.1, 0.3, 0.7]),
        maxDepth: 8,
        maxItems: 3,
        maxLength: 12,
        // Nothing that is generated may name a host.
        formats: { uri: () => 'nowhere' },
      },
    );
  }

  /** What is wrong with the value, if anything. */
  check(schema: Json, value: unknown): string | undefined {
    const text = JSON.stringify(schema).replaceAll('"#/$defs/', '"named#/$defs/');
    const validate = this.#validators.get(text) ?? this.#ajv.compile(JSON.parse(text));
    this.#validators.set(text, validate);
    return validate(value) ? undefined : this.#ajv.errorsText(validate.errors?.slice(0, 5));
  }
}
