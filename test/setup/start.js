import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createJiti } from 'jiti';
import { compilePackage } from './compile.js';

// Jest cannot load TypeScript that is an ES module this early.
const load = (path) => createJiti(import.meta.url).import(path);

/**
 * One Postgres for the whole run: the embedded one, or the one whose programs are in TEST_POSTGRES_BIN. Its data is
 * thrown away, so it need not survive a power cut.
 */
export default async function start() {
  const { startEmbeddedPostgres } = await load('../../src/db/embedded/index.ts');
  const { startPostgres } = await load('../support/postgres.ts');
  const dataDir = await mkdtemp(join(tmpdir(), 'hookwright-test-'));
  const settings = { fsync: 'off', full_page_writes: 'off', max_connections: 500, shared_buffers: '64MB' };
  const compiled = await compilePackage();
  const bin = process.env.TEST_POSTGRES_BIN;
  const postgres = await (bin ? startPostgres({ bin, settings }) : startEmbeddedPostgres({ dataDir, settings }));
  process.env.TEST_PACKAGE = compiled;
  process.env.TEST_POSTGRES_URL = postgres.url;
  globalThis.stopTestPostgres = async () => {
    await postgres.stop();
    for (const folder of [dataDir, compiled]) await rm(folder, { recursive: true });
  };
}
