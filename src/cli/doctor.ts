import type { Finding } from './database/checks.ts';
import { dataCommand, type JsonFlag } from './shared/command.ts';
import { EXIT } from './shared/errors.ts';
import { show, table } from './shared/output.ts';
import { loadSettings } from './shared/settings.ts';

async function examine(): Promise<Finding[]> {
  const { failed, runChecks } = await import('./database/checks.ts');
  try {
    const config = await loadSettings();
    return [{ check: 'settings', status: 'ok', detail: 'Valid' }, ...(await runChecks(config))];
  } catch (error) {
    return [{ check: 'settings', ...failed(error) }];
  }
}

async function doctor(flags: JsonFlag): Promise<void> {
  const findings = await examine();
  show(flags, findings, () =>
    table(findings, { check: ({ check }) => check, status: ({ status }) => status, detail: ({ detail }) => detail }),
  );
  if (findings.some(({ status }) => status === 'failed')) process.exitCode = EXIT.failed;
}

export const doctorCommand = dataCommand('doctor', 'check the settings, the database, the master key and sending', [
  'hookwright doctor',
  'hookwright doctor --json',
]).action(doctor);
