import type * as z from 'zod';

/** By the end of the path, so that "Try it out" starts from names that the sample game has. */
const EXAMPLES: Readonly<Record<string, string>> = {
  '/{ability}': 'Fireball',
  '/{actor}': 'hero-1',
  '/{attribute}': 'Health',
  '/{cheat}': 'BuildSnowman',
  '/{component}': 'SnowTrail',
  '/{feature}': 'Inventory',
  '/{registry}': 'Loot',
  '/{row}': 'Chest',
  '/{tag}': 'Status.Casting',
  '/component-requests/{id}': 'trail',
  '/effects/{handle}': 'effect-1',
  '/extension-handlers/{id}': 'hud',
  '/targeting-requests/{handle}': 'targeting-1',
};

export function withPathExample(path: string, name: string, schema: z.ZodType): z.ZodType {
  const [, example] =
    Object.entries(EXAMPLES).find(([end]) => end.endsWith(`{${name}}`) && path.includes(end)) ?? [];
  return example === undefined ? schema : schema.meta({ ...schema.meta(), examples: [example] });
}
