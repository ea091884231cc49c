import { Refusal } from '../../base/errors.ts';
import type { Session } from '../../db/database.ts';
import { findKept, insertAliases, type Alias } from '../../db/outbox/imports.ts';
import { keepRefused, type RefusedRow } from '../../db/outbox/refused.ts';
import type { OutboxRow } from '../../db/outbox/rows.ts';
import type { Core } from '../core.ts';
import { alertOperator } from '../notices.ts';
import { checkEvent, type NewEvent } from '../publishing/check-event.ts';

const NOTICE_EVERY_MS = 3_600_000;

function check(core: Core, row: OutboxRow): NewEvent | Refusal {
  try {
    return Object.assign(checkEvent('', row, core), { id: row.id });
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/**
 * Publishes each row, or keeps it as refused, in the caller's transaction. Rows whose id is in `imported` are passed
 * over. Returns how many rows, from the first on, it has dealt with: not all, if they make too many deliveries.
 */
export async function importRows(
  core: Core,
  session: Session,
  rows: OutboxRow[],
  imported?: Set<string>,
): Promise<number> {
  const kept = await findKept(session, rows);
  const checked = rows.map((row) => (kept.has(row.id) || imported?.has(row.id) ? null : check(core, row)));
  const calls = checked.map((event) => (event && !(event instanceof Refusal) ? [event] : []));
  const results = await core.publisher.storeFirst(session, calls);

  const refused: RefusedRow[] = [];
  const aliases: Alias[] = [];
  results.forEach((stored, i) => {
    const row = rows[i]!;
    const result = checked[i] instanceof Refusal ? checked[i] : stored;
    if (result instanceof Refusal) refused.push({ ...row, reason: result.message });
    else if (result[0]?.duplicate) aliases.push({ id: row.id, eventId: result[0].event.id });
  });
  await insertAliases(session, aliases);
  if (refused.length > 0) await refuse(core, session, refused);
  return results.length;
}

/** A bad schema may refuse thousands of rows a second, so the operator hears of it once an hour. */
async function refuse(core: Core, session: Session, rows: RefusedRow[]): Promise<void> {
  await keepRefused(session, rows, new Date(core.clock.now()));
  await session.query(`select pg_advisory_xact_lock(hashtext('hookwright.refused'))`);
  const subject = 'The outbox row';
  // The reason may quote the tenant's data, and a notice of the operator's would outlast its erasure.
  const message =
    `${subject} ${rows[0]!.id} (${rows[0]!.type}) was refused, and has not been sent. It is kept with the reason ` +
    'under refusedEvents, where it can be queued again, as are any others. This is said once an hour.';
  await alertOperator(core, session, {
    kind: 'OUTBOX_REFUSED',
    subject,
    message,
    isQuiet: false,
    everyMs: NOTICE_EVERY_MS,
  });
}
