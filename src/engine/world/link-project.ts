import { FEATURES } from '../actions/experiences.js';
import { FeatureGraph } from '../features/graph.js';
import { DefinitionCatalog } from '../kernel/definition-catalog.js';
import { errorOf, isError, type FileFinding } from '../kernel/findings.js';
import { linkDefinitions } from '../kernel/link-definitions.js';
import { NameIndex } from '../kernel/name-index.js';
import type { Owner } from '../kernel/owner.js';
import { parseDefinitions } from '../kernel/parse-definitions.js';
import { formatPath } from '../kernel/schemas.js';
import { TypeRegistry } from '../kernel/type-registry.js';
import { WorldContent } from '../kernel/world-content.js';
import { collectAdditions, type ProjectRegistry } from './project-registry.js';
import { STOCK_NAMES, STOCK_SECTIONS, STOCK_TYPES, type TypeKinds } from './stock.js';

interface OwnerData {
  /** What a definition file would hold. */
  readonly definitions?: object;
  /** What `Source/gameplay.js` would export. */
  readonly code?: (registry: ProjectRegistry) => unknown;
}

export interface FeatureData extends OwnerData {
  readonly dependencies?: readonly {
    readonly name: string;
    readonly activate?: boolean;
    readonly optional?: boolean;
  }[];
}

/** A project as plain data, in place of a folder. */
export interface ProjectData extends OwnerData {
  readonly features?: Readonly<Record<string, FeatureData>>;
}

const NO_FILES = {
  ok: false,
  error: [errorOf('missing_file', 'There are no files here. Give the rows themselves.')],
} as const;

/** Checks and links a project as the server would, with every feature loaded. */
export async function linkProject(
  project: ProjectData,
): Promise<{ content: WorldContent; graph: FeatureGraph }> {
  const features = new Map(Object.entries(project.features ?? {}));
  const graph = graphOf(features);
  const declarations = [
    ...STOCK_NAMES,
    ...graph.order.map((name) => ({ section: FEATURES, name, owner: null })),
  ];
  const [content, catalog, types] = [
    new WorldContent(),
    new DefinitionCatalog(),
    new TypeRegistry<TypeKinds>(),
  ];
  const dependencies = graph.order.map((name): [string, string[]] => [
    name,
    graph.dependenciesOf(name).map((each) => each.name),
  ]);
  content.setDiscovered({ declarations, redirects: [], dependencies });
  content.setTypes(null, STOCK_TYPES);
  types.add(null, STOCK_TYPES);

  const findings: FileFinding[] = [];
  const owners: [Owner, OwnerData | undefined][] = [
    [null, project],
    ...graph.order.map((name): [Owner, OwnerData | undefined] => [name, features.get(name)]),
  ];
  for (const [owner, { definitions = {}, code } = {}] of owners) {
    if (code) {
      const additions = await collectAdditions(owner, code);
      const taken = types.add(owner, additions.types);
      if (taken) throw new Error(`There is already a type "${taken.type.name}".`);
      content.setTypes(owner, additions.types);
    }
    const parsed = parseDefinitions(
      [{ file: owner ?? 'base', value: definitions, isFeatureData: owner !== null }],
      STOCK_SECTIONS,
      owner,
    );
    const linked = linkDefinitions(parsed.definitions, {
      owner,
      catalog,
      types,
      discovered: new NameIndex(declarations),
      dependsOn: (feature) => owner !== null && graph.withDependencies([owner]).has(feature),
      redirect: (_section, name) => name,
      awaitsCode: () => false,
      isDisallowed: () => false,
      readTable: () => NO_FILES,
    });
    findings.push(...parsed.findings, ...linked.findings);
    catalog.put(linked.set);
    content.setDefinitions(owner, linked.set);
  }
  const errors = findings
    .filter(isError)
    .map(({ file, path, message }) => `${file}: ${formatPath(path)}: ${message}`);
  if (errors.length > 0) throw new Error(errors.join('\n'));
  return { content, graph };
}

function graphOf(features: ReadonlyMap<string, FeatureData>): FeatureGraph {
  return new FeatureGraph(
    Array.from(features, ([name, { dependencies = [] }]) => {
      const unknown = dependencies.find((each) => !features.has(each.name));
      if (unknown) throw new Error(`${name} depends on "${unknown.name}", which is not among the features.`);
      return {
        name,
        dependencies: dependencies.map((each) => ({ activate: false, optional: false, ...each })),
      };
    }),
  );
}
