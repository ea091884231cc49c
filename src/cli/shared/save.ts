import { randomUUID } from 'node:crypto';
import { createWriteStream, rmSync, statSync } from 'node:fs';
import { once } from 'node:events';
import { rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Writable } from 'node:stream';
import { messageOf } from '../../base/errors.ts';
import { syncFolder } from '../../base/files.ts';
import { CommandError, EXIT } from './errors.ts';

export interface ForceFlag {
  force?: boolean;
}

/** Gives `write` an owner-only file, which takes its name only once it is whole. `-` is standard output. */
export async function save<Result>(
  path: string,
  { force }: ForceFlag,
  write: (output: Writable) => Promise<Result>,
): Promise<Result> {
  if (path === '-') return write(process.stdout);
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) throw new CommandError(`${path} is not a file. Give the name of one.`);
  if (existing && !force) throw new CommandError(`${path} exists. Choose another name, or replace it with --force.`);

  const draft = `${path}.${randomUUID().slice(0, 8)}.partial`;
  const output = createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true });
  const refuse = (error: unknown): never => {
    throw new CommandError(`Cannot write ${path}: ${messageOf(error)}`);
  };
  await once(output, 'open').catch(refuse);
  process.on('exit', () => rmSync(draft, { force: true }));
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(EXIT.interrupted));
  const result = await write(output);
  await rename(draft, path).catch(refuse);
  await syncFolder(dirname(path));
  return result;
}
