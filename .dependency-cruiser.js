// The rules for imports within src. They hold for imports of types too. `npm run lint` checks them.

const LEAVES = ['entities', 'policies', 'transport', 'signers', 'tracing'];
const BELOW_FEATURES = [...LEAVES, 'db', 'secrets', 'filters', 'destinations', 'queue', 'api'];
const APPLICATION = [...BELOW_FEATURES, 'features', 'jobs', 'schema', 'resolvers', 'config'];

/** The folders that each folder may import, besides itself and `base`. */
const LAYERS = {
  base: [],
  entities: [],
  policies: [],
  transport: [],
  signers: ['transport'],
  tracing: [],
  client: [],
  outbox: [],
  portal: [],
  db: ['entities'],
  secrets: ['entities'],
  filters: ['entities', 'db'],
  destinations: LEAVES,
  queue: [...LEAVES, 'db', 'secrets', 'filters', 'destinations'],
  api: [...LEAVES, 'db'],
  features: BELOW_FEATURES,
  jobs: ['db', 'queue', 'api', 'features'],
  schema: ['entities', 'policies'],
  resolvers: ['entities', 'policies', 'filters', 'queue', 'api', 'features', 'schema'],
  config: ['policies', 'transport', 'signers', 'destinations'],
  server: APPLICATION,
  cli: [...APPLICATION, 'server', 'client', 'outbox'],
};

/** Folders that others reach only through their `index.ts`. */
const MODULE = '(features/[^/]+|filters|destinations|queue|api)';

export default {
  forbidden: [
    { name: 'no-cycles', from: {}, to: { circular: true } },
    ...Object.entries(LAYERS).map(([folder, allowed]) => ({
      name: `imports-of-${folder}`,
      from: { path: `^src/${folder}/` },
      to: { path: '^src/[^/]+/', pathNot: `^src/(${[folder, 'base', ...allowed].join('|')})/` },
    })),
    {
      name: 'through-index-between-modules',
      from: { path: `^src/${MODULE}/` },
      to: { path: `^src/${MODULE}/`, pathNot: ['^src/$1/', `^src/${MODULE}/index\\.ts$`] },
    },
    {
      name: 'through-index',
      // What a config file imports must load no server code, which an `index.ts` would.
      from: { pathNot: [`^src/${MODULE}/`, '^src/index\\.ts$'] },
      to: { path: `^src/${MODULE}/`, pathNot: `^src/${MODULE}/index\\.ts$` },
    },
    { name: 'agenda-only-in-jobs', from: { pathNot: '^src/jobs/' }, to: { path: 'node_modules/(agenda|@agendajs)/' } },
  ].map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
