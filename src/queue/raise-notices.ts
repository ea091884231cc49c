import type { Session } from '../db/database.ts';
import type { Notice } from '../entities/notice.ts';
import type { ModuleFault } from '../policies/index.ts';
import type { QueueDeps } from './deps.ts';
import { hasOperatorNotice, insertNotices, type NewNotice } from './sql/notices.ts';

const REPORT_FAULT_EVERY_MS = 3_600_000;

/** Stores notices in the transaction that caused them. A job sends them out. */
export async function raiseNotices(
  { ids }: Pick<QueueDeps, 'ids'>,
  session: Session,
  raised: NewNotice[],
): Promise<void> {
  if (raised.length === 0) return;
  const rows = raised.map((notice) => ({ ...notice, id: ids.next('ntc') }));
  await insertNotices(session, rows);
}

/** A notice for the operator about something that may go on happening. */
interface Alert extends Pick<Notice, 'kind' | 'message' | 'isQuiet'> {
  /** How the message begins whenever it is about the same thing. */
  subject: string;
  everyMs: number;
}

/** Raises the notice, unless the operator has lately had one on its subject. Returns whether it did. */
export async function alertOperator(
  deps: Pick<QueueDeps, 'ids' | 'clock'>,
  session: Session,
  { subject, everyMs, ...notice }: Alert,
): Promise<boolean> {
  if (await hasOperatorNotice(session, subject, deps.clock.now() - everyMs)) return false;
  await raiseNotices(deps, session, [{ ...notice, tenantId: null, webhookId: null }]);
  return true;
}

/** Tells the operator of policy modules that threw or answered nonsense, each at most once an hour. */
export async function reportModuleFaults(
  deps: Pick<QueueDeps, 'ids' | 'clock' | 'log'>,
  session: Session,
  faults: ModuleFault[],
): Promise<void> {
  const bySubject = new Map(faults.map((fault) => [`The ${fault.slot} module "${fault.module}" failed`, fault]));
  for (const [subject, fault] of bySubject) {
    const message = `${subject}, and a safe default decided instead: ${fault.message}`;
    const alert = { kind: 'MODULE_FAULT', subject, message, isQuiet: true, everyMs: REPORT_FAULT_EVERY_MS } as const;
    if (await alertOperator(deps, session, alert)) deps.log.error({ fault }, subject);
  }
}
