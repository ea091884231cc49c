import DataLoader from 'dataloader';
import type { Database } from '../../db/database.ts';
import { outwaitEventWriters } from '../../db/event-horizon.ts';
import { lastPosition, type FeedPosition } from './sql/epochs.ts';

const WAIT_FOR_WRITERS_MS = 1000;

/** No event can still appear at or below `position`. `isBehind` when a slow commit hides some above it. */
export interface Horizon extends FeedPosition {
  isBehind: boolean;
}

/** Finds how far the feed can safely be read. Requests that arrive together share one query. */
export function newHorizonLoader(db: Database): DataLoader<true, Horizon> {
  let settled: FeedPosition = { epoch: null, position: 0 };
  async function readHorizon(): Promise<Horizon> {
    const last = await lastPosition(db);
    const known = (): number => (settled.epoch === last.epoch ? settled.position : 0);
    if (last.position > known() && (await outwaitEventWriters(db, WAIT_FOR_WRITERS_MS))) {
      settled = { epoch: last.epoch, position: Math.max(known(), last.position) };
    }
    return { epoch: last.epoch, position: known(), isBehind: known() < last.position };
  }
  return new DataLoader<true, Horizon>(async (requests) => Array(requests.length).fill(await readHorizon()), {
    cache: false,
  });
}
