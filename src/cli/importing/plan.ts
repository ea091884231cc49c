import pMap from 'p-map';
import type { Hookwright } from '../../client/index.ts';
import { asCommandError, CommandError, withDeletionFlag } from '../shared/errors.ts';
import { count } from '../shared/output.ts';
import { withProgress } from '../shared/progress.ts';
import { CALLS_AT_ONCE, type Change, type Planning, type Step } from './changes.ts';
import type { SyncFlags } from './command.ts';
import { planEventTypes } from './kinds/event-types.ts';
import { planPolicies } from './kinds/policies.ts';
import { planTenants } from './kinds/tenants.ts';
import { planWebhooks } from './kinds/webhooks.ts';
import { pruneSettings } from './prune-settings.ts';
import type { DesiredState, Problem } from './state.ts';

export interface Plan {
  /** In the order in which they are made. */
  changes: Change[];
  unchanged: number;
  /** A plan that has any must not be applied. */
  problems: Problem[];
  stages: Step[][];
}

/** Has the service check every entry, and finds what differs. It changes nothing. */
export function makePlan(client: Hookwright, desired: DesiredState, flags: SyncFlags): Promise<Plan> {
  return withProgress(async (report) => {
    const { eventTypes, policies, tenants, webhooks } = flags.prune ? pruneSettings(desired) : desired;
    const problems = [...(desired.problems ?? [])];
    const planning: Planning = {
      client,
      flags,
      problems,
      report,
      pending: { policies: new Set(), networksOfTenants: new Set() },
    };
    // Each kind may refer to those before it, so it is saved after them and deleted before them.
    const kinds = [
      eventTypes && (await planEventTypes(planning, eventTypes)),
      policies && (await planPolicies(planning, policies)),
      tenants && (await planTenants(planning, tenants)),
      webhooks && (await planWebhooks(planning, webhooks, tenants?.map(({ input }) => input.id) ?? [])),
    ].filter((kind) => kind !== undefined);
    const stages = [
      ...kinds.flatMap(({ saves }) => saves),
      ...kinds.toReversed().flatMap(({ deletions }) => deletions),
    ];
    const { compare } = new Intl.Collator('en', { numeric: true });
    return {
      changes: stages.flat().flatMap(({ changes }) => changes),
      unchanged: kinds.reduce((sum, { unchanged }) => sum + unchanged, 0),
      problems: problems.sort((one, other) => compare(one.origin, other.origin)),
      stages,
    };
  });
}

function explain(error: unknown, { changes: [first, ...others] }: Step, done: number): CommandError {
  const cause = asCommandError(error);
  if (!cause) throw error;
  const subject = others.length === 0 ? `Could not ${first!.action} the ${first!.kind} ${first!.name}: ` : '';
  const reason = withDeletionFlag(cause.message);
  const cure = `Stopped after ${count(done, 'change')}. Run this again to make the rest; what is done is skipped.`;
  return new CommandError(`${subject}${reason}\n${cure}`, cause.exitCode);
}

/** Stops at the first step that fails, once those under way have ended. */
export function applyPlan({ stages, changes }: Plan): Promise<void> {
  return withProgress(async (report) => {
    let done = 0;
    let failure: { error: unknown; step: Step } | undefined;
    const run = async (step: Step): Promise<void> => {
      if (failure) return;
      try {
        await step.run();
        report(`Made ${(done += step.changes.length).toLocaleString('en')} of ${count(changes.length, 'change')}`);
      } catch (error) {
        failure ??= { error, step };
      }
    };
    for (const stage of stages) await pMap(stage, run, { concurrency: CALLS_AT_ONCE });
    if (failure) throw explain(failure.error, failure.step, done);
  });
}
