export { loadConfig, type LoadOptions } from './load.ts';
export { CONFIG_FILE, resolveConfig, type Environment } from './resolve.ts';
export type { Config } from './schema.ts';
