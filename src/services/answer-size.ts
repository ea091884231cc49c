import { distinct } from '../base/collections.ts';
import { readPayloadsWithin, type PayloadTable } from '../db/payloads.ts';
import { batched, inOrderOf } from './batching.ts';
import { found, type Call } from './call.ts';

/** Counts payloads against the call's answer before they are loaded, and waits until its tenant has room for them. */
export async function reserve({ answer }: Call, bytes: number): Promise<void> {
  await answer?.reserve(bytes);
}

/** Gives the payload of a row that the caller has been allowed to see. */
export function payloadIn(table: PayloadTable): (call: Call, row: { id: string; payload?: string }) => Promise<string> {
  const load = batched(async (call, ids: readonly string[]) => {
    const rows = await readPayloadsWithin(call.core.db, table, distinct([...ids]), (bytes) => reserve(call, bytes));
    return inOrderOf(ids, rows);
  });
  return async (call, { id, payload }) => payload ?? found(await load(call, id), 'event').payload;
}
