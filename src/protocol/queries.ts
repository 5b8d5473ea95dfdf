import * as z from 'zod';
import { nameSchema } from '../engine/kernel/schemas.js';
import { exampleOf } from './route.js';

export const DEFAULT_PAGE_SIZE = 500;
const LARGEST_PAGE_SIZE = 10_000;
export const LONGEST_SETTLE_WAIT_SECONDS = 300;
const MOST_FILTER_ENTRIES = 1000;

export const limitSchema = z.coerce
  .number<number>()
  .int()
  .min(1)
  .max(LARGEST_PAGE_SIZE)
  .optional()
  .describe(`At most this many; ${DEFAULT_PAGE_SIZE} by default.`);

export const pageQuerySchema = z.strictObject({
  limit: limitSchema,
  page: z.string().max(2048).optional().describe('The `next` of the page before.'),
});

export type PageQuery = z.output<typeof pageQuerySchema>;

export interface Page<Item> {
  items: Item[];
  next?: string | undefined;
}

type PageSchema<Item extends z.ZodType> = z.ZodObject<{
  items: z.ZodArray<Item>;
  next: z.ZodOptional<z.ZodString>;
}>;

export function pageOf<Item extends z.ZodType>(item: Item): PageSchema<Item> {
  return z
    .object({ items: z.array(item), next: z.string().optional().describe('Pass it as `page` to get more.') })
    .meta({ examples: [{ items: [exampleOf(item)] }] });
}

export function waitSchema(
  defaultSeconds: number,
  mostSeconds: number,
): z.ZodDefault<z.ZodCoercedNumber<number>> {
  return z.coerce
    .number<number>({ error: 'Expected a finite number of seconds.' })
    .min(0)
    .max(mostSeconds, `Wait at most ${mostSeconds} seconds, then ask again.`)
    .default(defaultSeconds);
}

export const settleQuerySchema = z.strictObject({
  wait: waitSchema(10, LONGEST_SETTLE_WAIT_SECONDS).describe(
    'Seconds to wait for the machines before answering 202.',
  ),
});

// A bare `?dryRun` means yes: reading it as no would do the very thing that the caller wanted to avoid.
const FLAG_VALUES: ReadonlyMap<string, boolean> = new Map([
  ['', true],
  ['true', true],
  ['1', true],
  ['false', false],
  ['0', false],
]);

export const flagSchema = z
  .preprocess(
    (text: boolean) => FLAG_VALUES.get(String(text).toLowerCase()) ?? text,
    z.boolean('Expected true or false.'),
  )
  .default(false);

export const nameListSchema = z.array(nameSchema).max(MOST_FILTER_ENTRIES);

/** A list in a query: separated by commas, repeated, or both. */
export const queryListSchema = z.preprocess(
  (texts: string[]) =>
    [texts].flat().flatMap((text) =>
      text
        .split(',')
        .map((entry) => entry.trim())
        .filter(Boolean),
    ),
  nameListSchema,
);
