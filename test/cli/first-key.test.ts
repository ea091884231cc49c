import { expect, test } from '@jest/globals';
import { Api } from '../support/api.ts';
import { runCli } from '../support/process.ts';
import { useScratch } from './support.ts';

const { folder, start } = useScratch();

test('a key made in a new data folder, before the first start, works once the service runs', async () => {
  expect(await runCli(['migrate'], { cwd: folder })).toMatchObject({ code: 0 });
  const made = await runCli(['keys', 'create', 'first', '--scope', 'ADMIN'], { cwd: folder });
  expect(made).toMatchObject({ code: 0 });
  const service = await start(['serve', '--dev'], 'running at', { env: { PORT: '0' } });
  const api = new Api(/running at (\S+)/.exec(service.stdout)![1]!, made.stdout.trim());
  expect(await api.call('{ me { name } }')).toEqual({ name: 'first' });
  await service.stop();
}, 120_000);
