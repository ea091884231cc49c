import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Program } from '../harness/program.ts';
import type { Surroundings } from './sender.ts';

/** Undefined when there is no `redis-server` on the PATH. */
export function redisVersion(): string | undefined {
  return /v=(\S+)/.exec(spawnSync('redis-server', ['--version'], { encoding: 'utf8' }).stdout ?? '')?.[1];
}

/** As durable as Postgres, and like it reached through a Unix socket. */
export async function startRedis({ lifetime, dir }: Surroundings): Promise<{ pid: number; socket: string }> {
  const socket = join(dir, 'redis.sock');
  const settings = { port: '0', unixsocket: socket, dir, save: '', appendonly: 'yes', appendfsync: 'always' };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]);
  const program = new Program(lifetime, 'Redis', ['redis-server', ...args]);
  await program.prints(/ready to accept connections/i);
  return { pid: program.pid, socket };
}
