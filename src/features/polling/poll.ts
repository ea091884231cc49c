import { within } from '../../api/index.ts';
import { badInput } from '../../base/errors.ts';
import { MAX_PAGE_SIZE } from '../../base/pages.ts';
import { Poller } from '../../entities/poller.ts';
import type { PollContext } from './deps.ts';
import { readPage, type PollPage } from './read-page.ts';
import { loadConsumer } from './tokens.ts';

export const MAX_WAIT_SECONDS = 60;
/** How long a poll that does not wait may pass over events that are not for it, before it answers with a cursor. */
const SKIP_FOR_MS = 1000;

export interface PollRequest {
  after?: string;
  since?: Date;
  first?: number;
  /** Seconds. */
  wait?: number;
}

export interface PollAnswer extends Omit<PollPage, 'end'> {
  cursor: string;
}

type Place = Pick<Poller, 'epoch' | 'position' | 'lastEventId'>;

const START: Place = { epoch: null, position: 0, lastEventId: null };

// A cursor is sealed like the feed's, and for its own webhook, so that one given by mistake acknowledges nothing.

function cursorAt({ deps, caller }: PollContext, { epoch, position, lastEventId }: Place, since: Date): string {
  return deps.vault.seal([epoch, position, lastEventId, since.getTime()], `poll ${caller.id}`).toString('base64url');
}

function parseCursor({ deps, caller }: PollContext, cursor: string): { place: Place; since: Date } {
  try {
    type Content = [string | null, number, string | null, number];
    const [epoch, position, lastEventId, sinceMs] = deps.vault.open<Content>(
      Buffer.from(cursor, 'base64url'),
      `poll ${caller.id}`,
    );
    return { place: { epoch, position, lastEventId }, since: new Date(sinceMs) };
  } catch {
    throw badInput('after', "is not a cursor of this webhook. Give an answer's cursor unchanged, or leave it out.");
  }
}

/**
 * The webhook's next events. `after` acknowledges all that came before it; without it, the poll starts where the last
 * one acknowledged. If `stop` aborts, it answers at once.
 */
export async function poll(context: PollContext, request: PollRequest, stop: AbortSignal): Promise<PollAnswer> {
  const { clock, db, waitingPolls } = context.deps;
  const first = within('first', 1, MAX_PAGE_SIZE)(request.first ?? MAX_PAGE_SIZE);
  const waitMs = 1000 * within('wait', 0, MAX_WAIT_SECONDS)(request.wait ?? 0);
  if (request.after && request.since)
    throw badInput('since', 'starts over, so it cannot go with after. Give only one.');
  const given = request.after ? parseCursor(context, request.after) : null;

  const consumer = await loadConsumer(context);
  let { webhook } = consumer;
  const save = (changes: Partial<Poller>): Promise<unknown> => db.orm.update(Poller, { id: webhook.id }, changes);
  const since = new Date(Math.max(webhook.createdAt.getTime(), (given ?? request).since?.getTime() ?? 0));
  const start = given?.place ?? (request.since ? START : consumer.poller);
  let page = await readPage(context, webhook, { place: start, since, first });
  // Only now, since the feed refuses a cursor that a restore has lost.
  await save({ ...given?.place, lastPolledAt: new Date(clock.now()) });

  const isEmpty = (): boolean => page.events.length + page.undecided.length === 0;
  const endsAt = performance.now() + Math.max(waitMs, SKIP_FOR_MS);
  const over = new AbortController();
  const timer = setTimeout(() => over.abort(), waitMs);
  const signal = AbortSignal.any([stop, over.signal]);
  try {
    for (let isNoted = false; isEmpty() && !stop.aborted && performance.now() < endsAt;) {
      if (!page.hasMore) {
        if (!isNoted) await save({ caughtUpAt: new Date(clock.now()) });
        isNoted = true;
        if (waitMs > 0) await waitingPolls.wait(webhook, page.end, signal);
        if (waitMs === 0 || signal.aborted) break;
      }
      await context.quota.throttle.wait();
      ({ webhook } = await loadConsumer(context));
      page = await readPage(context, webhook, { place: page.end, since, first });
    }
  } finally {
    clearTimeout(timer);
  }

  const { end, ...answer } = page;
  const undecided = page.undecided.at(-1);
  if (undecided) await save({ undecidedEventId: undecided.id, undecidedError: undecided.error });
  const lastEventId = page.events.at(-1)?.id ?? start.lastEventId;
  return { ...answer, cursor: cursorAt(context, { ...end, lastEventId }, since) };
}
