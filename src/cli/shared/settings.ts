import type { Config, Environment } from '../../config/index.ts';

/** The settings that `serve` would use in this folder. */
export async function loadSettings({ dev, env }: { dev?: boolean; env?: Environment } = {}): Promise<Config> {
  const { loadConfig } = await import('../../config/index.ts');
  return loadConfig({ env: { ...process.env, ...env }, cwd: process.cwd(), dev });
}
