import { Option } from 'commander';
import { formatDuration } from '../../base/duration.ts';
import type { ReplayResult } from '../../features/simulation/index.ts';
import type { Simulation } from '../../policies/index.ts';
import { apiCommand, durationMs, timeOrAge, wholeNumber, type ApiFlags } from '../shared/command.ts';
import { asCommandError, CommandError, EXIT, usageError } from '../shared/errors.ts';
import { show } from '../shared/output.ts';
import { loadSettings } from '../shared/settings.ts';
import { describeReplay, describeSimulation, REPLAY_FIELDS, SIMULATION_FIELDS } from './reports.ts';
import { ask, MAX_INT, readPolicyFile } from './shared.ts';

interface SimulateFlags extends ApiFlags {
  script: string;
  type?: string;
  every?: number;
  for?: number;
  seed?: number;
  since?: string;
  until?: string;
  tenant?: string;
  webhook?: string;
}

type Subject = { name: string; definition?: undefined } | { name?: undefined; definition: string };

const FILE = /^-$|[/\\]|\.jsonc?$/i;

function simulateThere(subject: Subject, flags: SimulateFlags): Promise<Simulation> {
  const [eventEvery, duration] = [flags.every, flags.for].map((ms) => (ms === undefined ? ms : formatDuration(ms)));
  return ask(flags, `query ($input: SimulatePolicyInput!) { simulatePolicy(input: $input) { ${SIMULATION_FIELDS} } }`, {
    input: { ...subject, script: flags.script, eventType: flags.type, seed: flags.seed, eventEvery, duration },
  });
}

/** Here, with this folder's config file, unless a service is named or only a service can know the policy. */
async function simulate(subject: Subject, flags: SimulateFlags): Promise<Simulation> {
  if (flags.url ?? process.env.HOOKWRIGHT_URL?.trim()) return simulateThere(subject, flags);
  const { parseScript, PolicyCatalog, simulateScript } = await import('../../policies/index.ts');
  const { checkDefinition, parentOf } = await import('../../policies/definition.ts');
  const { modules, policies } = await loadSettings({ env: { DATABASE_URL: undefined } });
  const catalog = new PolicyCatalog({ modules, configured: policies });
  const written =
    subject.definition === undefined ? null : checkDefinition(JSON.parse(subject.definition), ['definition']);
  const needed = written ? parentOf(written) : subject.name!.trim();
  const known = catalog.get(needed);
  if (!known) {
    return simulateThere(subject, flags).catch((error: unknown) => {
      const failure = asCommandError(error);
      if (failure?.exitCode !== EXIT.unavailable) throw error;
      const here = catalog.all().map(({ name }) => name);
      const problem = `"${needed}" is none of ${here.join(', ')}, and a saved policy needs the service.`;
      throw new CommandError(`${problem} ${failure.message}`, EXIT.unavailable);
    });
  }
  return simulateScript(written ? catalog.draft(null, written) : known, {
    script: parseScript(flags.script),
    eventType: flags.type,
    eventEveryMs: flags.every,
    durationMs: flags.for,
    seed: flags.seed,
    startMs: Date.now(),
  });
}

function replay(subject: Subject, flags: SimulateFlags): Promise<ReplayResult> {
  const { since, until, tenant: tenantId, webhook: webhookId } = flags;
  return ask(flags, `query ($input: ReplayPolicyInput!) { replayPolicy(input: $input) { ${REPLAY_FIELDS} } }`, {
    input: { ...subject, since, until, tenantId, webhookId },
  });
}

export const simulateCommand = apiCommand('simulate', 'Try a policy on a scripted receiver, or on recorded attempts.', [
  'hookwright policy simulate standard --script "500 for two hours, then 200"',
  'hookwright policy simulate weekly.json --script timeout --every 10m',
  'hookwright policy simulate weekly.json --since 7d --tenant acme',
])
  .argument('<policy>', 'a name, or a file: one that ends in .json, a path with a slash, or - for standard input')
  .optionsGroup('A scripted receiver (needs no service, except for a saved policy):')
  .option('--script <text>', 'how the receiver answers', '500')
  .option('--type <type>', 'the event type')
  .option('--every <duration>', 'publish at this interval (default: one event)', durationMs)
  .option('--for <duration>', 'how long to run', durationMs)
  .option('--seed <number>', 'turn jitter on', wholeNumber(0, MAX_INT))
  .optionsGroup('Recorded attempts:')
  .addOption(
    new Option('--since <time>', 'from this time, or this long ago')
      .argParser(timeOrAge)
      .conflicts(['script', 'type', 'every', 'for', 'seed']),
  )
  .option('--until <time>', 'up to this time, or this long ago', timeOrAge)
  .option('--tenant <id>', 'only those of this tenant')
  .option('--webhook <id>', 'only those to this webhook')
  .action(async (policy: string, flags: SimulateFlags) => {
    if (!flags.since && (flags.until ?? flags.tenant ?? flags.webhook) !== undefined) {
      throw usageError('--until, --tenant and --webhook choose recorded attempts, so they need --since.');
    }
    const subject = FILE.test(policy) ? { definition: JSON.stringify(await readPolicyFile(policy)) } : { name: policy };
    if (flags.since) show(flags, await replay(subject, flags), describeReplay);
    else show(flags, await simulate(subject, flags), describeSimulation);
  });
