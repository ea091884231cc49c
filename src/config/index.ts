export { loadConfig } from './load.ts';
export { resolveConfig, type Environment } from './resolve.ts';
export type { Config } from './schema.ts';
