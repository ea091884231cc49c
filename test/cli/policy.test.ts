import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { parseDefinition } from '../../src/policies/index.ts';
import { settled } from '../features/policy-store/support.ts';
import { ADMIN_KEY } from '../support/keys.ts';
import { runCli } from '../support/process.ts';
import { useService } from '../support/service.ts';

const WEEKLY = 'examples/policies/weekly.json';
const service = useService();

const alone = (line, input) => runCli(['policy', ...line.split(' ')], { input });
const served = (line, input) =>
  runCli(['policy', ...line.split(' ')], { input, env: { HOOKWRIGHT_URL: service.url, HOOKWRIGHT_KEY: ADMIN_KEY } });

test('a file may have a byte order mark, Windows line ends, comments and trailing commas', () => {
  const text = readFileSync(WEEKLY, 'utf8');
  const edited = `\uFEFF// A week\n${text.replace('}]\n', '},], /* end */\n')}`.replaceAll('\n', '\r\n');
  expect(parseDefinition('file', edited, { isFile: true })).toEqual(JSON.parse(text));
  expect(() => parseDefinition('definition', edited)).toThrow('line 1, column 1: JSON has no comments');
});

test('simulates a file with no service, as the service would', async () => {
  const line = `simulate ${WEEKLY} --type otp.sent --json`;
  const [here, there, broken] = await Promise.all([alone(line), served(line), alone('simulate -', "{\n  'a': 1\n}")]);
  expect(JSON.parse(here.stdout).totals).toMatchObject({ attempts: 3, failed: 1 });
  expect(JSON.parse(here.stdout)).toEqual(JSON.parse(there.stdout));
  expect(broken).toMatchObject({ code: 1, stderr: expect.stringContaining('standard input: line 2, column 3') });
});

test('saves, assigns, rolls back, shows and replays', async () => {
  const hook = await service.hook();
  await service.api.publish(hook.tenantId);
  await settled(service.api, hook.id, 'DELIVERED');
  expect(await served(`save weekly ${WEEKLY}`)).toMatchObject({ code: 0, stdout: 'Saved weekly as version 1.\n' });
  const assign = `assign weekly --tenant ${hook.tenantId}`;
  const [refused, unaimed] = await Promise.all([served(assign), served('assign weekly')]);
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/1 delivery and 1 event.*--confirm-deletion/),
  });
  expect(unaimed.code).toBe(2);
  const [assigned, rolled] = await Promise.all([
    served(`${assign} --confirm-deletion`),
    served('rollback weekly 1 --json'),
  ]);
  expect([assigned.code, JSON.parse(rolled.stdout)]).toEqual([0, { name: 'weekly', version: 2 }]);
  const [listed, shown, replayed] = await Promise.all(
    ['list', 'show weekly', 'simulate weekly --since 1h'].map((line) => served(line)),
  );
  expect(listed.stdout).toMatch(/^weekly +2 +saved +11 +3d 7h 35m/m);
  expect(shown.stdout).toMatch(/"keep": "7d"[^]*Rolled back to version 1/);
  expect(replayed.stdout).toMatch(/^1 recorded attempt;/);
});
