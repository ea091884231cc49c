import { formatDuration } from '../../base/duration.ts';
import { Refusal } from '../../base/errors.ts';
import type { Session } from '../../db/database.ts';
import type { Policy } from '../../policies/index.ts';
import { findChanges, keptMs, type LifetimeChange } from './lifetimes.ts';
import { countRows } from './sql/count-rows.ts';
import { saveLifetimes } from './sql/lifetimes.ts';
import type { Assignment } from './sql/policies.ts';

const COUNT_UP_TO = 10_000;

/** The rows of a webhook, or the events of a tenant, going from one policy to another. */
export interface Move extends Pick<Assignment, 'tenantId' | 'webhookId'> {
  from: Policy;
  to: Policy;
}

/** What shorter lifetimes would do to existing rows, in words. */
export interface Deletion {
  rows: string;
  /** For the rows that would be kept for the least time. */
  when: string;
}

const isShorter = ({ keepMs, fromMs }: LifetimeChange): boolean => keepMs < fromMs;

function counted(count: number, one: string, many: string): string {
  if (count > COUNT_UP_TO) return `more than ${COUNT_UP_TO} ${many}`;
  return `${count} ${count === 1 ? one : many}`;
}

/** Null if the changes would delete no existing row sooner. */
export async function findDeletion(session: Session, changes: LifetimeChange[]): Promise<Deletion | null> {
  const shorter = changes.filter(isShorter);
  if (shorter.length === 0) return null;
  const idsOf = (status: LifetimeChange['status']): string[] =>
    shorter.filter((change) => change.status === status).map(({ tenantId, webhookId }) => webhookId ?? tenantId);
  const owners = { delivered: idsOf('DELIVERED'), failed: idsOf('FAILED'), events: idsOf(null) };
  const { deliveries, events } = await countRows(session, owners, COUNT_UP_TO + 1);
  if (deliveries + events === 0) return null;

  const { fromMs, keepMs } = shorter.reduce((least, other) => (other.keepMs < least.keepMs ? other : least));
  return {
    rows: `${counted(deliveries, 'delivery', 'deliveries')} and ${counted(events, 'event', 'events')}`,
    when: `after ${formatDuration(keepMs)} instead of ${fromMs === Infinity ? 'never' : formatDuration(fromMs)}`,
  };
}

export function describeDeletion({ rows, when }: Deletion): string {
  return `would delete ${rows} sooner (${when})`;
}

/** Puts the changes in force. Unless confirmed, refuses those that would make retention delete existing rows sooner. */
export async function changeLifetimes(
  session: Session,
  changes: LifetimeChange[],
  confirmDeletion?: boolean | null,
): Promise<void> {
  const deletion = confirmDeletion ? null : await findDeletion(session, changes);
  if (deletion) {
    throw new Refusal(
      'CONFLICT',
      `confirmDeletion: retention ${describeDeletion(deletion)}. If you mean that, repeat the change with confirmDeletion: true.`,
    );
  }
  await saveLifetimes(session, changes.filter(isShorter), 'always');
  await lengthenLifetimes(session, changes);
}

/** Puts in force only those of the changes that keep rows for longer. */
export function lengthenLifetimes(session: Session, changes: LifetimeChange[]): Promise<void> {
  const longer = changes.filter((change) => !isShorter(change));
  return saveLifetimes(session, longer, 'ifLonger');
}

/** As `changeLifetimes`, for what follows from a change of policy. */
export async function moveRetention(session: Session, moves: Move[], confirmDeletion?: boolean | null): Promise<void> {
  const changes = await findChanges(
    moves.filter(({ from, to }) => from.retention !== to.retention),
    (move, status) => [keptMs(move.from, move, status), keptMs(move.to, move, status)],
  );
  await changeLifetimes(session, changes, confirmDeletion);
}
