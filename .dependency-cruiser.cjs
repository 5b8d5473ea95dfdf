// Each list is lowest first. Folders that share a rank may not import each other.
const TOP_FOLDERS = [['engine'], ['content', 'protocol'], ['server', 'client'], ['cli', 'console']];

const ENGINE_LAYERS = [
  ['kernel'],
  ['tags'],
  ['curves'],
  ['formulas'],
  ['spatial'],
  ['actors'],
  ['components'],
  ['attributes'],
  ['effects'],
  ['targeting'],
  ['abilities'],
  ['features'],
  ['fleet'],
  ['actions'],
  ['players'],
  ['prediction'],
  ['world'],
  ['recording', 'scenarios'],
];

const SERVER_MODULES = [
  ['platform'],
  ['events'],
  ['policies'],
  ['features'],
  ['changes'],
  ['bundles'],
  ['project'],
  ['worlds'],
  ['components'],
  ['abilities'],
  ['targeting'],
  ['players'],
  ['fleet'],
  ['schedules'],
  ['ofrep'],
  ['cluster'],
];

const anyOf = (names) => `(${names.join('|')})`;

/** Names what a folder may import, so that a folder with no rank is refused both ways. */
function downwardOnly(label, parent, ranks) {
  const ranked = ranks.flatMap((folders, rank) =>
    folders.map((folder) => ({
      name: `${label}-${folder}-imports-down`,
      from: { path: `^${parent}/${folder}/` },
      to: { path: `^${parent}/`, pathNot: `^${parent}/${anyOf([folder, ...ranks.slice(0, rank).flat()])}/` },
    })),
  );
  const unranked = {
    name: `${label}-folder-has-a-rank`,
    comment: 'Give a new folder its place in .dependency-cruiser.cjs.',
    from: { path: `^${parent}/[^/]+/`, pathNot: `^${parent}/${anyOf(ranks.flat())}/` },
    to: {},
  };
  return [...ranked, unranked];
}

const packages = (...names) => `(^|/)node_modules/${anyOf(names)}/`;

// An effect component or a step is handed the layer that runs it, so their types name each other.
const HANDS_ITSELF_TO_TYPES = '^src/engine/(effects|abilities)/';

const rules = [
  ...downwardOnly('top', 'src', TOP_FOLDERS),
  ...downwardOnly('engine', 'src/engine', ENGINE_LAYERS),
  ...downwardOnly('server', 'src/server', SERVER_MODULES),
  { name: 'no-cycles', from: { pathNot: HANDS_ITSELF_TO_TYPES }, to: { circular: true } },
  {
    name: 'no-run-time-cycles',
    from: { path: HANDS_ITSELF_TO_TYPES },
    to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
  },
  { name: 'imports-resolve', from: {}, to: { couldNotResolve: true } },
  {
    name: 'portable-code-has-no-node',
    comment: 'The engine, the protocol, the SDK and the console run in browsers.',
    from: { path: '^src/(engine|protocol|client|console)/' },
    to: { dependencyTypes: ['core'] },
  },
  {
    name: 'the-sdk-takes-only-types',
    comment: 'Zod or the engine would multiply the size of every page that uses it.',
    from: { path: '^src/client/(agent/|world/)?[^/]+$' },
    to: {
      pathNot: `^src/client/(?!world/prediction/)|${packages('socket[.]io-client')}`,
      dependencyTypesNot: ['type-only'],
    },
  },
  {
    name: 'the-console-is-a-client',
    comment: 'It can then do nothing that a user of the SDK cannot.',
    from: { path: '^src/console/' },
    to: { path: '^src/', pathNot: '^src/(console|client|protocol)/' },
  },
  {
    name: 'the-console-takes-only-types',
    from: { path: '^src/console/' },
    to: { path: '^src/protocol/', dependencyTypesNot: ['type-only'] },
  },
  {
    name: 'frameworks-stay-in-the-server',
    from: { pathNot: '^(src/server|migrations)/' },
    to: { path: packages('@nestjs', 'typeorm', 'socket[.]io', 'engine[.]io', 'fastify', '@fastify') },
  },
  {
    name: 'one-file-names-the-driver',
    comment: 'sqlite3 is archived upstream, and must stay cheap to replace.',
    from: { pathNot: '^src/server/platform/database/sqlite[.]ts$' },
    to: { path: packages('sqlite3') },
  },
  {
    name: 'migrations-stand-alone',
    comment: 'A released migration must not change when the source does.',
    from: { path: '^migrations/' },
    to: { path: '^src/' },
  },
  {
    name: 'only-the-database-runs-migrations',
    from: { path: '^src/', pathNot: '^src/server/platform/database/' },
    to: { path: '^migrations/' },
  },
];

module.exports = {
  forbidden: rules.map((rule) => ({ severity: 'error', ...rule })),
  options: {
    exclude: '[.]test[.]ts$',
    doNotFollow: 'node_modules',
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
};
