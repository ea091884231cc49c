// Makes a checkout ready to use, doing only what is missing. It needs nothing but Node and npm.
//
//   ready.js install   every dependency
//   ready.js dashboard a current dist/dashboard
//   ready.js dist      a current dist/, and what it needs to run
//   ready.js rebuild   the same, even if dist/ looks current
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = join(import.meta.dirname, '..');
const SERVER = {
  purpose: 'Building',
  stamp: 'dist/.built',
  folders: ['src'],
  files: ['tsconfig.json'],
  // Checking the types is the job of `npm run typecheck`, and would slow every first start.
  args: ['node_modules/typescript/bin/tsc', '--noCheck'],
};
const DASHBOARD = {
  purpose: 'Building the dashboard',
  stamp: 'dist/dashboard/.built',
  folders: ['dashboard', 'src/base'],
  files: [],
  args: ['node_modules/vite/bin/vite.js', 'build', 'dashboard', '--logLevel=warn'],
};

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const changedMs = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Output goes to standard error, so that the command that follows has standard output to itself. */
function run(purpose, command, args) {
  console.error(`${purpose}...`);
  const { status, error } = spawnSync(command, args, { stdio: ['ignore', 2, 2] });
  if (status === 0) return;
  console.error(`${purpose} failed${error ? `: ${error.message}` : '.'}`);
  process.exit(1);
}

function isInstalled(withDev) {
  return Object.entries(readJson('package-lock.json').packages).every(([path, locked]) => {
    if (path === '' || locked.link || (locked.dev && !withDev)) return true;
    const manifest = join(path, 'package.json');
    if (!existsSync(manifest)) return locked.optional || locked.devOptional;
    return readJson(manifest).version.replace(/^v|\+.*/g, '') === locked.version;
  });
}

function install(withDev) {
  if (isInstalled(withDev)) return;
  run('Installing dependencies', 'npm', [
    'install',
    '--no-save',
    '--no-audit',
    '--no-fund',
    // No dependency needs its scripts, and our own `prepare` would lead back here.
    '--ignore-scripts',
    // These override what NODE_ENV or the npm command around this one implies, such as a global install from git.
    '--include=dev',
    '--include=optional',
    '--global=false',
    '--location=project',
    '--dry-run=false',
    `--prefix=${ROOT}`,
  ]);
}

function isBuilt({ stamp, folders, files }) {
  const sources = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  );
  const builtMs = changedMs(stamp);
  return [...folders, ...files, 'package-lock.json', ...sources].every((path) => changedMs(path) < builtMs);
}

function build({ purpose, stamp, args }) {
  // The stamp carries the time of the start, so that a file saved during the build is built next time.
  const start = new Date();
  rmSync(stamp, { force: true });
  run(purpose, process.execPath, args);
  writeFileSync(stamp, '');
  utimesSync(stamp, start, start);
}

function make(parts, isCurrent = isBuilt) {
  const stale = parts.filter((part) => !isCurrent(part));
  install(stale.length > 0);
  // Under any other value, Vite would bundle React's slow development build.
  process.env.NODE_ENV = 'production';
  stale.forEach(build);
}

/** npm prepares a git dependency with the flags of the outer command, and so links its clone over the real install. */
function refuseBrokenGlobalInstall() {
  const { _PACOTE_NO_PREPARE_: gitSource, npm_config_global: global, npm_config_install_links: copies } = process.env;
  if (!gitSource || global !== 'true' || copies === 'true') return;
  console.error('A global install from git needs one more flag: npm install --global --install-links URL');
  process.exit(1);
}

const goals = {
  install: () => install(true),
  dashboard: () => make([DASHBOARD]),
  dist: () => make([SERVER, DASHBOARD]),
  rebuild: () => make([SERVER, DASHBOARD], () => false),
};

refuseBrokenGlobalInstall();
process.chdir(ROOT);
goals[process.argv[2]]();
