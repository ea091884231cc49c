import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import typescript from 'typescript-eslint';

const engine = ['entities', 'policies', 'transport', 'db', 'secrets', 'mail'];
const application = [...engine, 'delivery', 'services', 'jobs', 'schema', 'resolvers'];

/** The folders of src that each folder may import, besides itself and `base`. */
const layers = {
  base: [],
  entities: [],
  policies: [],
  transport: [],
  client: [],
  outbox: [],
  db: ['entities'],
  secrets: ['entities'],
  mail: ['entities'],
  delivery: engine,
  services: [...engine, 'delivery'],
  jobs: ['delivery', 'services'],
  schema: ['entities', 'policies'],
  resolvers: ['schema', 'services'],
  config: ['policies', 'transport'],
  server: [...application, 'config'],
  cli: [...application, 'config', 'server', 'client', 'outbox'],
};

function importRule([folder, allowed]) {
  const forbidden = Object.keys(layers).filter((other) => ![folder, 'base', ...allowed].includes(other));
  const patterns = forbidden.map((other) => ({
    regex: `^(\\.\\./)+${other}/`,
    message: `src/${folder} may not import src/${other}.`,
  }));
  if (folder !== 'jobs') patterns.push({ regex: '^(agenda$|@agendajs/)', message: 'Only src/jobs imports Agenda.' });
  return { files: [`src/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default typescript.config(
  { ignores: ['**/dist/', '**/node_modules/', '.hookwright/', 'dashboard/src/api/schema.d.ts'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['dashboard/src/**/*.{ts,tsx}'],
    languageOptions: { globals: globals.browser },
    plugins: { 'react-hooks': reactHooks },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '/src/(?!base/)', message: 'The dashboard talks to the server only through its API.' }] },
      ],
      'no-restricted-syntax': [
        'error',
        { selector: 'JSXAttribute[name.name="dangerouslySetInnerHTML"]', message: "Users' text must stay text." },
      ],
    },
  },
  Object.entries(layers).map(importRule),
);
