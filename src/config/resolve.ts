import { closest } from 'fastest-levenshtein';
import { z } from 'zod';
import { SetupError } from '../base/errors.ts';
import { isLoopback } from '../base/hosts.ts';
import { LOOPBACK_NETWORKS } from '../transport/index.ts';
import { configSchema, MAKE_A_KEY, VARIABLES, type Config } from './schema.ts';

export const CONFIG_FILE = 'hookwright.config.ts';

export type Environment = Record<string, string | undefined>;

interface ResolveOptions {
  /** Allows loopback receivers, and so refuses to listen on anything but loopback. */
  dev?: boolean;
  /** What to call the config file in messages. */
  fileName?: string;
}

/** Lays the environment over a config file's values and checks the result. No message repeats a value. */
export function resolveConfig(fileValues: unknown, env: Environment, options: ResolveOptions = {}): Config {
  const { dev = false, fileName = CONFIG_FILE } = options;
  const file = z.record(z.string(), z.unknown()).safeParse(fileValues ?? {});
  if (!file.success) throw new SetupError(`${fileName}: must end with "export default defineConfig({ ... })".`);

  const values = Object.fromEntries(Object.entries(file.data).filter(([, value]) => !isBlank(value)));
  const variablesUsed = new Map<PropertyKey | undefined, string>();
  for (const [setting, variable] of Object.entries(VARIABLES)) {
    if (isBlank(env[variable])) continue;
    values[setting] = unquote(env[variable]!);
    variablesUsed.set(setting, variable);
  }
  const nameOf = (...path: PropertyKey[]): string => {
    const variable = variablesUsed.get(path[0]);
    if (!variable) return `${z.core.toDotPath(path)} in ${fileName}`;
    return path.length > 1 ? `${variable}, entry ${Number(path[1]) + 1}` : variable;
  };

  const { data: config, error } = configSchema.safeParse(values);
  const problems = config ? conflicts(config, dev, nameOf) : error.issues.flatMap((issue) => explain(issue, nameOf));
  if (!config || problems.length > 0) throw new SetupError(problems.join('\n'));
  return dev ? { ...config, allowNetworks: [...config.allowNetworks, ...LOOPBACK_NETWORKS] } : config;
}

type NameOf = (...path: PropertyKey[]) => string;

/** Compose files and `process.env.X ?? ''` give an empty value for what was meant to be left out. */
function isBlank(value: unknown): boolean {
  return value == null || (typeof value === 'string' && unquote(value) === '');
}

/** `docker run --env-file` passes on the quotes that a shell would remove. */
export function unquote(value: string): string {
  return value.trim().replace(/^(["'])(.*)\1$/s, '$2');
}

/** What is wrapped in the named setting: an optional object, or the entries of a list. */
function sectionOf(parent: z.ZodObject, name: PropertyKey): z.ZodObject {
  if (typeof name === 'number') return parent;
  return (parent.shape[name as string] as { unwrap(): z.ZodObject }).unwrap();
}

function explain(issue: z.core.$ZodIssue, nameOf: NameOf): string[] {
  if (issue.code !== 'unrecognized_keys') return [`${nameOf(...issue.path)}: ${issue.message}.`];
  const known = Object.keys(issue.path.reduce<z.ZodObject>(sectionOf, configSchema).shape);
  return issue.keys.map(
    (key) => `${nameOf(...issue.path, key)}: is not a setting; the nearest is ${closest(key, known)}.`,
  );
}

function conflicts(config: Config, dev: boolean, nameOf: NameOf): string[] {
  const problems = [];
  if (config.databaseUrl && !config.masterKey) {
    problems.push(`${VARIABLES.masterKey}: is required with ${nameOf('databaseUrl')}; ${MAKE_A_KEY} and keep it safe.`);
  }
  if (config.smtpUrl && !config.mailFrom) {
    problems.push(
      `${VARIABLES.mailFrom}: is required with ${nameOf('smtpUrl')}; give the address that mail comes from.`,
    );
  }
  if (config.limits.payloadBytes > config.limits.requestBytes) {
    problems.push(`${nameOf('limits', 'payloadBytes')}: is more than limits.requestBytes; raise that too.`);
  }
  if (dev && !isLoopback(config.host)) {
    problems.push(`${nameOf('host')}: must be a loopback address with --dev; use 127.0.0.1, or leave out --dev.`);
  }
  return problems;
}
