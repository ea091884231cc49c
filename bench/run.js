// Installs the benchmark's own dependencies if need be, and runs main.ts from source.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { register } from 'node:module';
import { join } from 'node:path';

const HERE = import.meta.dirname;
const changedMs = (name) => statSync(join(HERE, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedMs('node_modules/.package-lock.json') < changedMs('package-lock.json')) {
  console.error("Installing the benchmark's dependencies...");
  const args = ['ci', '--ignore-scripts', '--no-audit', '--no-fund', `--prefix=${HERE}`];
  if (spawnSync('npm', args, { cwd: HERE, stdio: ['ignore', 2, 2] }).status !== 0) process.exit(1);
}

process.env.SWC_NODE_PROJECT = join(HERE, 'tsconfig.json');
register('@swc-node/register/esm', import.meta.url);
await import('./main.ts');
