import { codeOf, messageOf } from '../../base/errors.ts';
import { SerialTask } from '../../base/serial-task.ts';
import { isDeadlock, isUnavailable } from '../../db/errors.ts';
import { ServiceFaultError } from '../../transport/index.ts';
import type { SenderDeps } from './deps.ts';
import { FairQueue } from './fair-queue.ts';
import type { FaultReporter } from './fault-reporter.ts';
import type { Lane } from './lane.ts';
import { isResult, type Entry } from './record.ts';
import type { CompletedRequest } from './request-sender.ts';
import { takeShares, unitsOf } from './unrecorded.ts';

const LOCK_TIMEOUT_CODE = '55P03';
const PAUSE_WHILE_LOCKED_MS = 100;
const PAUSE_AFTER_FAULT_MS = 1000;
const MOST_UNITS_AT_ONCE = 1024;

interface Store {
  commit(entries: Entry[]): Promise<unknown>;
  release(entries: Entry[]): void;
}

interface Backlog {
  entries: Entry[];
  /** How much the next commit takes. It halves at a failure, which finds the entry that causes it. */
  units: number;
}

/** The result without the text that the receiver chose, apart from what the policy needs. */
function withoutResponse(result: CompletedRequest): CompletedRequest {
  const { outcome } = result;
  const retryAfter = outcome.headers['retry-after'];
  const headers: Record<string, string> = retryAfter ? { 'retry-after': retryAfter } : {};
  const error = outcome.errorCode && 'The details of this failure could not be stored';
  return { ...result, outcome: { ...outcome, headers, body: null, error } };
}

/**
 * Records, one lane at a time and on a connection of its own, what the shared commit could not: the results of a
 * webhook that another transaction has locked, and those that the database refuses. Such a lane starts no request
 * meanwhile.
 */
export class DeferredRecorder {
  private readonly backlogs = new Map<Lane, Backlog>();
  private readonly waiting = new FairQueue();
  private readonly task = new SerialTask(
    () => this.recordNext(),
    (err) => this.deps.log.warn({ err }, 'Could not record attempts; will try again'),
  );

  constructor(
    private readonly deps: Pick<SenderDeps, 'log' | 'meters'>,
    private readonly faults: FaultReporter,
    private readonly store: Store,
  ) {}

  defer(entries: Entry[]): void {
    for (const entry of entries) {
      const { lane } = entry;
      const backlog = this.backlogs.get(lane);
      if (backlog) backlog.entries.push(entry);
      else {
        this.backlogs.set(lane, { entries: [entry], units: MOST_UNITS_AT_ONCE });
        lane.isDeferred = true;
        this.enqueue(lane);
      }
    }
  }

  /** Takes the entries of the lanes that it has already, so that they stay in order. Returns the others. */
  claim(entries: Entry[]): Entry[] {
    if (this.backlogs.size === 0) return entries;
    this.defer(entries.filter(({ lane }) => lane.isDeferred));
    return entries.filter(({ lane }) => !lane.isDeferred);
  }

  stop(): Promise<void> {
    return this.task.stop();
  }

  private enqueue(lane: Lane): void {
    this.waiting.add(lane);
    this.task.schedule();
  }

  private async recordNext(): Promise<void> {
    const lane = this.waiting.shift();
    if (!lane) return;
    this.task.schedule();
    const backlog = this.backlogs.get(lane)!;
    const [entries] = takeShares(backlog.entries, backlog.units);
    try {
      await this.commit(entries);
    } catch (error) {
      return this.tryLater(lane, entries, error);
    }
    backlog.entries.splice(0, entries.length);
    backlog.units = Math.min(2 * backlog.units, MOST_UNITS_AT_ONCE);
    if (backlog.entries.length > 0) this.enqueue(lane);
    else {
      this.backlogs.delete(lane);
      lane.isDeferred = false;
    }
    this.faults.noteRecorded(lane);
    this.store.release(entries);
  }

  private async commit(entries: Entry[]): Promise<void> {
    try {
      await this.store.commit(entries);
    } catch (err) {
      const [entry] = entries as [Entry];
      if (entries.length > 1 || !isResult(entry) || isUnavailable(err) || isLocked(err)) throw err;
      await this.store.commit([withoutResponse(entry)]);
      this.deps.log.warn({ err, webhookId: entry.lane.id }, 'Recorded an attempt without its response');
    }
  }

  private tryLater(lane: Lane, entries: Entry[], error: unknown): void {
    const after = (ms: number): void => void setTimeout(() => this.enqueue(lane), ms).unref();
    if (isUnavailable(error)) {
      this.enqueue(lane);
      throw error;
    }
    if (isLocked(error)) return after(PAUSE_WHILE_LOCKED_MS);
    const backlog = this.backlogs.get(lane)!;
    backlog.units = Math.max(
      1,
      entries.slice(0, entries.length >> 1).reduce((sum, one) => sum + unitsOf(one), 0),
    );
    if (entries.length > 1) return this.enqueue(lane);
    this.deps.meters.serviceFaults.inc();
    this.faults.report(entries[0]!, new ServiceFaultError('STORAGE', messageOf(error), { cause: error }));
    after(PAUSE_AFTER_FAULT_MS);
  }
}

function isLocked(error: unknown): boolean {
  return codeOf(error) === LOCK_TIMEOUT_CODE || isDeadlock(error);
}
