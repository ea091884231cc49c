import { lockRetention } from '../../db/retention/sweeps.ts';
import type { Core } from '../../delivery/index.ts';
import { alertOperator } from '../../delivery/notices.ts';
import { findUnrecordedChanges } from '../../delivery/policy-lifetimes.ts';
import { audit } from '../audit.ts';
import type { Call } from '../call.ts';
import { changeLifetimes, describeDeletion, findDeletion, lengthenLifetimes } from '../deletion-guard.ts';
import { DAY_MS } from './sweep.ts';

/** Puts this process's retention in force as far as that deletes nothing sooner, and tells the operator of the rest. */
export function adoptRetention(core: Core): Promise<void> {
  return core.db.transaction(async (session) => {
    await lockRetention(session);
    // Alone, so that no webhook is given another policy between this reading and the writing.
    const changes = await findUnrecordedChanges(session, await core.policies.hold(session, 'alone'), 'all');
    const deletion = await findDeletion(session, changes);
    if (!deletion) return changeLifetimes(session, changes, true);

    await lengthenLifetimes(session, changes);
    const subject = `The configuration would have rows deleted ${deletion.when}.`;
    const message =
      `${subject} This concerns ${deletion.rows}, for which the longer retention stays in force. If you mean it, run ` +
      '"hookwright policy confirm-retention --confirm-deletion", or call confirmRetention. If not, undo the change.';
    core.log.warn(message);
    const notice = { kind: 'RETENTION_UNCONFIRMED', subject, message, isQuiet: true } as const;
    await alertOperator(core, session, { ...notice, everyMs: DAY_MS });
  });
}

/** What this process's configuration would delete sooner, once confirmed. Null if nothing. */
export async function describeUnconfirmed({ core }: Call): Promise<string | null> {
  await core.policies.refresh();
  const deletion = await findDeletion(core.db, await findUnrecordedChanges(core.db, core.policies.edition, 'all'));
  return deletion && `The configured retention ${describeDeletion(deletion)}.`;
}

/** Puts this process's retention in force. Returns whether any of it was shorter than what had been. */
export function confirmRetention(call: Call, confirmDeletion?: boolean | null): Promise<boolean> {
  return call.core.db.transaction(async (session) => {
    const changes = await findUnrecordedChanges(session, await call.core.policies.hold(session, 'alone'), 'all');
    await changeLifetimes(session, changes, confirmDeletion);
    await audit(call, session, 'confirmRetention', {}, { confirmDeletion });
    return changes.some(({ keepMs, fromMs }) => keepMs < fromMs);
  });
}
