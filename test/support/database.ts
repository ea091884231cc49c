import { randomBytes } from 'node:crypto';
import pg from 'pg';

/** Runs one statement on a connection of its own and returns the rows. */
export async function query(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** A new, empty database on the Postgres that this test run started. */
export async function createDatabase(): Promise<{ url: string; drop(): Promise<void> }> {
  const serverUrl = process.env.TEST_POSTGRES_URL!;
  const name = `test_${randomBytes(8).toString('hex')}`;
  await query(serverUrl, `create database ${name} template template0`);
  const url = new URL(serverUrl);
  url.pathname = name;
  return {
    url: url.href,
    drop: async () => void (await query(serverUrl, `drop database if exists ${name} with (force)`)),
  };
}
