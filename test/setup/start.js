import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createJiti } from 'jiti';
import { compilePackage } from './compile.js';

/** One Postgres for the whole run. Its data is thrown away, so it need not survive a power cut. */
export default async function start() {
  // Jest cannot load TypeScript that is an ES module this early.
  const { startEmbeddedPostgres } = await createJiti(import.meta.url).import('../../src/db/embedded/index.ts');
  const dataDir = await mkdtemp(join(tmpdir(), 'hookwright-test-'));
  const settings = { fsync: 'off', full_page_writes: 'off', max_connections: 500, shared_buffers: '64MB' };
  const compiled = await compilePackage();
  const postgres = await startEmbeddedPostgres({ dataDir, settings });
  process.env.TEST_PACKAGE = compiled;
  process.env.TEST_POSTGRES_URL = postgres.url;
  globalThis.stopTestPostgres = async () => {
    await postgres.stop();
    for (const folder of [dataDir, compiled]) await rm(folder, { recursive: true });
  };
}
