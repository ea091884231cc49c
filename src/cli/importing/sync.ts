import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Hookwright } from '../../client/index.ts';
import { CommandError, usageError, withDeletionFlag } from '../shared/errors.ts';
import { count, note, oneLine, print, show } from '../shared/output.ts';
import type { SyncFlags } from './command.ts';
import { describeChanges, summarize } from './describe.ts';
import { applyPlan, makePlan } from './plan.ts';
import type { DesiredState } from './state.ts';

/** Of a run that nobody is asked to review. */
const CHANGES_SHOWN = 20;

interface SyncOptions {
  /** Asks before it changes anything, unless the flags say yes. */
  asks?: boolean;
  /** More fields for the output of `--json`. */
  extra?: object;
}

async function confirm(summary: string): Promise<void> {
  if (!process.stdin.isTTY) throw usageError(`${summary}\nNothing was changed. Add --yes to make these changes.`);
  process.stderr.write(`${summary}\nMake these changes? [y/N] `);
  const lines = createInterface({ input: process.stdin });
  const [answer = ''] = (await Promise.race([once(lines, 'line'), once(lines, 'close')])) as string[];
  lines.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new CommandError('Nothing was changed.');
}

/** Checks all of the desired state, shows the difference, and makes the service match. Any problem stops it first. */
export async function sync(
  client: Hookwright,
  desired: DesiredState,
  flags: SyncFlags,
  { asks, extra }: SyncOptions = {},
): Promise<void> {
  const plan = await makePlan(client, desired, flags);
  const { changes, unchanged, problems } = plan;
  if (problems.length > 0) {
    if (flags.json) print(JSON.stringify({ changes: [], problems, isApplied: false, ...extra }, null, 2));
    else note(problems.map(({ origin, message }) => oneLine(`${origin}: ${withDeletionFlag(message)}`)).join('\n'));
    throw new CommandError(`Found ${count(problems.length, 'problem')}. Nothing was changed.`);
  }
  const isApplied = !flags.dryRun;
  if (changes.length > 0) {
    const mustAsk = isApplied && asks && !flags.yes;
    if (!flags.json) print(describeChanges(changes, asks || flags.dryRun ? Infinity : CHANGES_SHOWN));
    else if (mustAsk) note(describeChanges(changes));
    if (mustAsk) await confirm(summarize(plan, false));
    if (isApplied) await applyPlan(plan);
  }
  show(flags, { changes, unchanged, problems, isApplied, ...extra }, () => summarize(plan, isApplied));
}
