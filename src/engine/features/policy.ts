import picomatch from 'picomatch';
import * as z from 'zod';
import { NameMap } from '../kernel/name-map.js';
import { foldName } from '../kernel/names.js';
import { describeThrown } from '../kernel/result.js';
import { nameSchema } from '../kernel/schemas.js';
import type { FeatureGraph } from './graph.js';
import type { PolicyHook, PolicySubject, PolicyVerdict } from './hooks.js';

const MOST_ENTRIES = 1000;
// Each wildcard or choice multiplies the time that a failing match can take.
const MOST_WILDCARDS = 6;
// Picomatch would read these as a regular expression does, and `([a-z]+)+!` takes hours on a long name.
const LITERALS = /\\?([()|+])/g;

const globSchema = nameSchema.refine(
  (glob) => (glob.match(/\*+|{/g)?.length ?? 0) <= MOST_WILDCARDS,
  `A glob may hold at most ${MOST_WILDCARDS} * wildcards and {A,B} choices in all.`,
);

const ruleSchema = z.strictObject({
  match: globSchema.describe(
    'A glob over the whole name, in any letter case: `*`, `?`, `[a-z]` and `{A,B}`.',
  ),
  allow: z.boolean(),
  reason: z.string().max(1000).optional().describe('Shown to whoever is refused.'),
});

const originSchema = z
  .url({ protocol: /^https?$/, error: 'Expected an origin such as https://cdn.example.com' })
  .max(256);

const listOf = <Item extends z.ZodType>(item: Item): z.ZodDefault<z.ZodArray<Item>> =>
  z.array(item).max(MOST_ENTRIES).default([]);

export const policySchema = z.strictObject({
  rules: listOf(ruleSchema).describe('The first rule that matches a feature decides.'),
  loadingMode: z
    .strictObject({ client: z.boolean().default(true), server: z.boolean().default(true) })
    .prefault({})
    .describe("False drops that side's entries from every action."),
  disallowedActions: listOf(nameSchema).describe(
    'A feature that uses one of these action types fails to register.',
  ),
  additionalPluginMetadataKeys: listOf(nameSchema).describe(
    "Descriptor keys to show in each feature's `metadata`.",
  ),
  bundleOrigins: listOf(originSchema).describe('Where bundles may be downloaded from, redirects included.'),
  allowBundleCode: z
    .boolean()
    .default(false)
    .describe("Whether a bundle's `Source/gameplay.js` may be loaded."),
});

export type Policy = z.output<typeof policySchema>;

/** An entry counts by its origin alone, however it is spelt: `HTTPS://cdn.example.com:443/` will do. */
export function allowsBundleFrom({ bundleOrigins }: Policy, url: URL): boolean {
  return (
    /^https?:$/.test(url.protocol) && bundleOrigins.some((entry) => new URL(entry).origin === url.origin)
  );
}

export interface PolicySources {
  readonly rules: Policy['rules'];
  readonly hook: PolicyHook | undefined;
  readonly disabledPlugins: readonly string[];
}

/** Why each denied feature is denied. A feature that requires a denied one is denied with it. */
export function decideDenials(
  features: readonly PolicySubject[],
  graph: FeatureGraph,
  sources: PolicySources,
): NameMap<string> {
  const judge = createJudge(sources);
  const denials = new NameMap<string>();
  for (const feature of features) {
    const reason = judge(feature);
    if (reason !== undefined) denials.set(feature.name, reason);
  }
  return spreadDenials(denials, graph);
}

/** Adds every feature that requires a denied one. */
export function spreadDenials(denials: NameMap<string>, graph: FeatureGraph): NameMap<string> {
  for (const [denied, reason] of Array.from(denials)) {
    for (const name of graph.withDependants([denied], (edge) => !edge.optional && !denials.has(edge.name))) {
      if (name !== denied) denials.set(name, `it needs ${denied}, which is denied: ${reason}`);
    }
  }
  return denials;
}

function createJudge({
  rules,
  hook,
  disabledPlugins,
}: PolicySources): (feature: PolicySubject) => string | undefined {
  const options = { nocase: true, dot: true, noextglob: true };
  const matchers = rules.map((rule) => ({
    rule,
    matches: picomatch(rule.match.replace(LITERALS, '\\$1'), options),
  }));
  const disabled = new Set(disabledPlugins.map(foldName));

  return (feature) => {
    const rule = matchers.find(({ matches }) => matches(feature.name))?.rule;
    if (rule) return rule.allow ? undefined : rule.reason || `the policy rule "${rule.match}" denies it`;
    const verdict = hook && askHook(hook, feature);
    if (verdict) return verdict.allow ? undefined : verdict.reason || "the project's policy hook denies it";
    return disabled.has(foldName(feature.name)) ? 'DisabledPlugins in DefaultGame.ini names it' : undefined;
  };
}

const verdictSchema = z.union([
  z.boolean().transform((allow) => ({ allow })),
  z.object({ allow: z.boolean(), reason: z.string().optional() }),
  z.null().optional(),
]);

/** A hook that breaks denies, since it may be all that keeps a feature off. */
function askHook(hook: PolicyHook, feature: PolicySubject): PolicyVerdict | undefined {
  try {
    const verdict = verdictSchema.safeParse(hook(feature));
    if (verdict.success) return verdict.data ?? undefined;
    return {
      allow: false,
      reason:
        "the project's policy hook must return a boolean, { allow, reason } or nothing, and not a promise",
    };
  } catch (thrown) {
    return { allow: false, reason: `the project's policy hook threw: ${describeThrown(thrown)}` };
  }
}
