import { isPromise } from 'node:util/types';

/*
 * Shares the event loop between tenants. Work whose cost a tenant controls, such as its patterns and filters, is written
 * as a generator that yields between short steps, and runs here a few milliseconds at a time. Async code, which
 * cannot be paused from outside, waits for the API's `Throttle` instead.
 */

/** What one tenant may use in one iteration of the event loop. */
const TENANT_SLICE_MS = 5;
/** What all tenants may use together. */
const TOTAL_SLICE_MS = 15;
/** After a step this long, the work rests for as long again, so that a request with many round trips can finish. */
const LONG_STEP_MS = 25;

/** Yields wherever it may be paused. After yielding a promise, it is resumed once that has resolved. */
export type Work<Result> = Generator<void | Promise<unknown>, Result, void>;

interface Task {
  work: Work<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** The tenants that have unfinished work, the next to run first. */
const queues = new Map<string, Task[]>();
const spentMsByTenant = new Map<string, number>();
let totalSpentMs = 0;
let isScheduled = false;
/** Set while the queues rest after a long step. */
let restTimer: NodeJS.Timeout | undefined;

function remainingMs(tenantId: string): number {
  return Math.min(TENANT_SLICE_MS - (spentMsByTenant.get(tenantId) ?? 0), TOTAL_SLICE_MS - totalSpentMs);
}

/** Runs the task until it ends, waits for a promise or has used up the tenant's slice. False in the last case. */
function advance(tenantId: string, task: Task): boolean {
  const startedAt = performance.now();
  const endsAt = startedAt + remainingMs(tenantId);
  try {
    do {
      const { done, value } = task.work.next();
      if (done) task.resolve(value);
      else if (value) value.then(() => submit(tenantId, task), task.reject);
      else continue;
      return true;
    } while (performance.now() < endsAt);
    return false;
  } catch (error) {
    task.reject(error);
    return true;
  } finally {
    const spentMs = performance.now() - startedAt;
    spentMsByTenant.set(tenantId, (spentMsByTenant.get(tenantId) ?? 0) + spentMs);
    totalSpentMs += spentMs;
  }
}

function submit(tenantId: string, task: Task): void {
  const queue = queues.get(tenantId);
  if (queue) queue.push(task);
  else if (remainingMs(tenantId) <= 0 || !advance(tenantId, task)) queues.set(tenantId, [task]);
  schedule();
}

function runQueues(): void {
  isScheduled = false;
  if (totalSpentMs > LONG_STEP_MS && queues.size > 0) restTimer ??= setTimeout(endRest, totalSpentMs);
  spentMsByTenant.clear();
  totalSpentMs = 0;
  if (queues.size === 0 || restTimer) return;

  for (const [tenantId, queue] of [...queues]) {
    if (remainingMs(tenantId) <= 0) break;
    while (queue[0] && remainingMs(tenantId) > 0 && advance(tenantId, queue[0])) queue.shift();
    queues.delete(tenantId);
    if (queue.length > 0) queues.set(tenantId, queue);
  }
  schedule();
}

function endRest(): void {
  restTimer = undefined;
  schedule();
}

function schedule(): void {
  if (!isScheduled) setImmediate(runQueues);
  isScheduled = true;
}

/** Runs the work after the tenant's earlier work. If the tenant has none, and this is short, it is done on return. */
export function inSlices<Result>(tenantId: string, work: Work<Result>): Promise<Result> {
  return new Promise((resolve, reject) => submit(tenantId, { work, resolve: resolve as Task['resolve'], reject }));
}

/** `await`, for use inside work: `const value = yield* awaited(valueOrPromise)`. A rejection is thrown there. */
export function* awaited<Value>(value: Value | Promise<Value>): Work<Value> {
  if (!isPromise(value)) return value;
  let outcome!: PromiseSettledResult<Value>;
  yield Promise.allSettled([value]).then(([settled]) => (outcome = settled));
  if (outcome.status === 'rejected') throw outcome.reason;
  return outcome.value;
}

/** Runs each tenant's work side by side, and abandons whatever has not ended after `waitMs`. */
export async function inSlicesFor(waitMs: number, workByTenant: Iterable<[string, Work<void>]>): Promise<void> {
  let isOver = false;
  function* untilOver(work: Work<void>): Work<void> {
    for (let step; !isOver && !(step = work.next()).done;) yield step.value;
  }
  const all = Promise.all([...workByTenant].map(([tenantId, work]) => inSlices(tenantId, untilOver(work))));
  let timer: NodeJS.Timeout | undefined;
  try {
    await Promise.race([all, new Promise((resolve) => (timer = setTimeout(resolve, waitMs)))]);
  } finally {
    isOver = true;
    clearTimeout(timer);
  }
}
