import { distinct } from '../base/collections.ts';
import { Refusal } from '../base/errors.ts';
import { readPayloadsWithin, type PayloadTable } from '../db/payloads.ts';
import { batched, inOrderOf } from './batching.ts';
import { found, type Call } from './call.ts';

/** Counts text against the size of one answer: before it is loaded, and again each time that the answer holds it. */
export function spend(call: Call, on: 'loadedBytes' | 'answeredBytes', bytes: number): void {
  const most = call.core.limits.answerBytes;
  if ((call[on] = (call[on] ?? 0) + bytes) <= most) return;
  throw new Refusal('LIMIT_EXCEEDED', `The answer would hold more than ${most} bytes. Lower "first" on its lists.`);
}

/** Gives the payload of a row that the caller has been allowed to see. */
export function payloadIn(table: PayloadTable): (call: Call, row: { id: string; payload?: string }) => Promise<string> {
  const load = batched(async (call, ids: readonly string[]) => {
    const reserve = (bytes: number): void => spend(call, 'loadedBytes', bytes);
    return inOrderOf(ids, await readPayloadsWithin(call.core.db, table, distinct([...ids]), reserve));
  });
  return async (call, { id, payload }) => payload ?? found(await load(call, id), 'event').payload;
}
