import { scheduleDiscarding } from '../../db/retention/rows.ts';
import type { Core } from '../../delivery/index.ts';
import { alertOperator } from '../../delivery/notices.ts';
import { ROWS_AT_ONCE } from './batch.ts';
import { DAY_MS } from './sweep.ts';

const KEEP_DAYS = 30;
const WARNING_DAYS = 7;

/** A refused row was never sent, so it goes only after the operator has had a warning. Returns how many got one. */
export function warnOfDiscarding(core: Core, nowMs: number): Promise<number> {
  const before = new Date(nowMs - (KEEP_DAYS - WARNING_DAYS) * DAY_MS);
  const at = new Date(nowMs + WARNING_DAYS * DAY_MS);
  const subject = 'Refused outbox rows will be deleted';
  const message =
    `${subject} unsent in ${WARNING_DAYS} days: those that were refused by ${before.toISOString()}. Later ones follow ` +
    `${KEEP_DAYS} days after their refusal. See refusedEvents, and queue them again or discard them.`;
  return core.hot.transaction(async (session) => {
    const count = await scheduleDiscarding(session, before, at, ROWS_AT_ONCE);
    if (count > 0)
      await alertOperator(core, session, { kind: 'OUTBOX_REFUSED', subject, message, isQuiet: false, everyMs: DAY_MS });
    return count;
  });
}
