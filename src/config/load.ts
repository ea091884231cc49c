import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { messageOf, SetupError } from '../base/errors.ts';
import { CONFIG_FILE, resolveConfig, unquote, type Environment } from './resolve.ts';
import type { Config } from './schema.ts';

export interface LoadOptions {
  env: Environment;
  cwd: string;
  dev?: boolean;
}

/** The settings in force: the environment, over the config file if there is one, over the defaults. */
export async function loadConfig({ env, cwd, dev }: LoadOptions): Promise<Config> {
  // No shell expands the ~ in a config file or a unit file.
  const absolute = (path: string): string => resolve(cwd, path.replace(/^~(?=\/|$)/, homedir));
  const named = unquote(env.HOOKWRIGHT_CONFIG ?? '');
  const path = absolute(named || CONFIG_FILE);
  const hasFile = existsSync(path);
  if (named && !hasFile) throw new SetupError(`HOOKWRIGHT_CONFIG: there is no file ${path}; correct it or unset it.`);
  const config = resolveConfig(hasFile ? await importFile(path) : {}, env, { dev, fileName: basename(path) });
  return { ...config, dataDir: absolute(config.dataDir) };
}

async function importFile(path: string): Promise<unknown> {
  const [{ createJiti }, hookwright] = await Promise.all([import('jiti'), import('../index.ts')]);
  const jiti = createJiti(path, {
    // The file gets the running copy of the package, wherever the file lies and whatever is installed beside it.
    virtualModules: { hookwright },
    // The cache would put a copy of the file, secrets and all, in a shared folder.
    fsCache: false,
    moduleCache: false,
  });
  try {
    return await jiti.import(path, { default: true });
  } catch (error) {
    throw new SetupError(`${path} could not be loaded: ${messageOf(error)}`);
  }
}
