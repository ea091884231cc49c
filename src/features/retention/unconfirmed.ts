import { alertOperator } from '../../queue/index.ts';
import { audit } from '../audit/index.ts';
import {
  changeLifetimes,
  describeDeletion,
  findDeletion,
  findUnrecordedChanges,
  lengthenLifetimes,
} from '../policy-store/index.ts';
import type { RetentionContext, RetentionDeps } from './deps.ts';
import { lockRetention } from './sql/sweeps.ts';
import { DAY_MS } from './sweep.ts';

/** Puts this process's retention in force as far as that deletes nothing sooner, and tells the operator of the rest. */
export function adoptRetention(deps: RetentionDeps): Promise<void> {
  return deps.db.transaction(async (session) => {
    await lockRetention(session);
    // An exclusive lock, so that no webhook is given another policy between this reading and the writing.
    const changes = await findUnrecordedChanges(session, await deps.policies.hold(session, 'alone'), 'all');
    const deletion = await findDeletion(session, changes);
    if (!deletion) return changeLifetimes(session, changes, true);

    await lengthenLifetimes(session, changes);
    const subject = `The configuration would have rows deleted ${deletion.when}.`;
    const message =
      `${subject} This concerns ${deletion.rows}, for which the longer retention stays in force. If you mean it, run ` +
      '"hookwright policy confirm-retention --confirm-deletion", or call confirmRetention. If not, undo the change.';
    deps.log.warn(message);
    const notice = { kind: 'RETENTION_UNCONFIRMED', subject, message, isQuiet: true } as const;
    await alertOperator(deps, session, { ...notice, everyMs: DAY_MS });
  });
}

/** What this process's configuration would delete sooner, once confirmed. Null if nothing. */
export async function describeUnconfirmed({ deps }: RetentionContext): Promise<string | null> {
  await deps.policies.refresh();
  const deletion = await findDeletion(deps.db, await findUnrecordedChanges(deps.db, deps.policies.snapshot, 'all'));
  return deletion && `The configured retention ${describeDeletion(deletion)}.`;
}

/** Puts this process's retention in force. Returns whether any of it was shorter than what had been. */
export function confirmRetention(context: RetentionContext, confirmDeletion?: boolean | null): Promise<boolean> {
  return context.deps.db.transaction(async (session) => {
    const changes = await findUnrecordedChanges(session, await context.deps.policies.hold(session, 'alone'), 'all');
    await changeLifetimes(session, changes, confirmDeletion);
    await audit(context, session, 'confirmRetention', {}, { confirmDeletion });
    return changes.some(({ keepMs, fromMs }) => keepMs < fromMs);
  });
}
