import { spawn } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { freePort } from './ports.ts';

/** Resolves, once the server listens, to a function that kills it. */
function launch(dbPath: string, port: number) {
  const args = ['--dbpath', dbPath, '--bind_ip', '127.0.0.1', '--port', String(port), '--nounixsocket'];
  const child = spawn('mongod', [...args, '--wiredTigerCacheSizeGB', '0.25'], { stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = new Promise((resolve) => child.on('close', resolve));
  const kill = async () => {
    child.kill('SIGKILL');
    await closed;
  };
  return new Promise<typeof kill>((resolve, reject) => {
    child.on('error', (error) => reject(new Error(`These tests need a mongod on PATH (${error.message}).`)));
    child.on('exit', (code) => reject(new Error(`mongod ended with code ${code}.`)));
    createInterface(child.stdout).on('line', (line) => line.includes('Waiting for connections') && resolve(kill));
  });
}

/** A throwaway `mongod` from PATH, on loopback. */
export async function startMongo() {
  const dbPath = await mkdtemp(join(tmpdir(), 'hookwright-mongo-'));
  const port = await freePort();
  const removeFiles = () => rm(dbPath, { recursive: true });
  let kill = await launch(dbPath, port).catch(async (error) => {
    await removeFiles();
    throw error;
  });
  return {
    url: `mongodb://127.0.0.1:${port}`,
    kill: () => kill(),
    /** Starts it again after `kill`, on the same port and files. */
    revive: async () => void (kill = await launch(dbPath, port)),
    stop: () => kill().then(removeFiles),
  };
}
