import type { ApiDeps } from '../../api/index.ts';
import { distinct, groupBy } from '../../base/collections.ts';
import { Refusal } from '../../base/errors.ts';
import { awaited, inSlicesFor, type Work } from '../../base/time-slices.ts';
import type { Session } from '../../db/database.ts';
import type { EventRow } from '../../db/event-columns.ts';
import { alertOperator, checkEvent, deferEvents, findDeferring, Publication } from '../../queue/index.ts';
import type { OutboxDeps } from './deps.ts';
import { findAlreadyStored, insertAliases, type Alias } from './sql/imports.ts';
import { keepRefused, lockRefusalNotice, type RefusedRow } from './sql/refused.ts';

const NOTICE_EVERY_MS = 3_600_000;
/** How long the rows of all tenants wait for the schemas of one. */
const CHECKING_WAIT_MS = 100;

/** What each row becomes. A tenant's rows are in their order. */
export type CheckedRows = Map<EventRow, Publication | Refusal>;

export function* checkRow(deps: OutboxDeps, row: EventRow): Work<Publication | Refusal> {
  try {
    return new Publication([Object.assign(yield* awaited(checkEvent('', row, deps)), { id: row.id })]);
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/**
 * Publishes the rows, or keeps them as refused. Returns those that it has dealt with: `Publisher.store` leaves out the
 * ones that would delay other tenants.
 */
export async function storeRows(deps: OutboxDeps, session: Session, checked: CheckedRows): Promise<Set<EventRow>> {
  const publications = [...checked.values()].filter((one) => one instanceof Publication);
  const results = await deps.publisher.store(session, publications);

  const done = new Set<EventRow>();
  const refused: RefusedRow[] = [];
  const aliases: Alias[] = [];
  for (const [row, one] of checked) {
    const result = one instanceof Refusal ? one : results.get(one);
    if (!result) continue;
    done.add(row);
    if (result instanceof Refusal) refused.push({ ...row, reason: result.message });
    else if (result[0]!.duplicate) aliases.push({ id: row.id, eventId: result[0]!.event.id });
  }
  await insertAliases(session, aliases);
  if (refused.length > 0) await refuse(deps, session, refused);
  return done;
}

/**
 * Takes rows of an outbox in the caller's transaction, and passes over those that the service already has. The rows of a
 * tenant whose schemas, filters or fan-out would hold up the others are deferred, for a job to publish.
 */
export async function importRows(deps: OutboxDeps, session: Session, rows: EventRow[]): Promise<void> {
  const kept = await findAlreadyStored(session, rows);
  const fresh = rows.filter(({ id }) => !kept.has(id));
  const deferring = await findDeferring(session, distinct(fresh.map(({ tenantId }) => tenantId)));

  const checked: CheckedRows = new Map();
  function* checkEach(own: EventRow[]): Work<void> {
    for (const row of own) yield void checked.set(row, yield* checkRow(deps, row));
  }
  const byTenant = groupBy(
    fresh.filter(({ tenantId }) => !deferring.has(tenantId)),
    ({ tenantId }) => tenantId,
  );
  await inSlicesFor(
    CHECKING_WAIT_MS,
    [...byTenant].map(([tenantId, own]) => [tenantId, checkEach(own)]),
  );
  const done = await storeRows(deps, session, checked);
  await deferEvents(
    session,
    fresh.filter((row) => !done.has(row)).map((row) => ({ ...row, isChecked: false })),
  );
}

/** A bad schema may refuse thousands of rows a second, so the operator hears of it once an hour. */
async function refuse(deps: ApiDeps, session: Session, rows: RefusedRow[]): Promise<void> {
  await keepRefused(session, rows, new Date(deps.clock.now()));
  await lockRefusalNotice(session);
  const subject = 'The outbox row';
  // The reason may quote the tenant's data, and a notice of the operator's would outlast its erasure.
  const message =
    `${subject} ${rows[0]!.id} (${rows[0]!.type}) was refused, and has not been sent. It is kept with the reason ` +
    'under refusedEvents, where it can be queued again, as are any others. This is said once an hour.';
  await alertOperator(deps, session, {
    kind: 'OUTBOX_REFUSED',
    subject,
    message,
    isQuiet: false,
    everyMs: NOTICE_EVERY_MS,
  });
}
