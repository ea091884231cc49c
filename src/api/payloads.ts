import { distinct } from '../base/collections.ts';
import { readPayloadsWithin, type PayloadTable } from '../db/payloads.ts';
import { found, type RequestContext } from './context.ts';
import { batched, inOrderOf } from './data-loaders.ts';

/** Counts payloads against the request's answer before they are loaded, and waits until its tenant has room for them. */
export async function reserve({ answer }: RequestContext, bytes: number): Promise<void> {
  await answer?.reserve(bytes);
}

/** Gives the payload of a row that the caller has been allowed to see. */
export function payloadIn(
  table: PayloadTable,
): (context: RequestContext, row: { id: string; payload?: string }) => Promise<string> {
  const load = batched(async (context, ids: readonly string[]) => {
    const rows = await readPayloadsWithin(context.deps.db, table, distinct([...ids]), (bytes) =>
      reserve(context, bytes),
    );
    return inOrderOf(ids, rows);
  });
  return async (context, { id, payload }) => payload ?? found(await load(context, id), 'event').payload;
}
