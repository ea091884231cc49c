import type { z } from 'zod';
import type { configSchema } from './schema.ts';

/** What `hookwright.config.ts` exports as its default. */
export type ConfigFile = z.input<typeof configSchema>;

/** Gives a config file its types. The values are checked when it is loaded. */
export function defineConfig(config: ConfigFile): ConfigFile {
  return config;
}
