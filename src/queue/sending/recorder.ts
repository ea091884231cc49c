import { byId, groupBy } from '../../base/collections.ts';
import { SerialTask } from '../../base/serial-task.ts';
import { isUnavailable } from '../../db/errors.ts';
import type { QueuedDelivery } from '../sql/read-ready.ts';
import { DeferredRecorder } from './deferred-recorder.ts';
import type { SenderDeps } from './deps.ts';
import { isFailedTransform } from './failed-transforms.ts';
import type { FaultReporter } from './fault-reporter.ts';
import type { Lane } from './lane.ts';
import type { Lease } from './lease.ts';
import { isResult, record, type Entry, type Locking } from './record.ts';
import type { CompletedRequest } from './request-sender.ts';
import { takeShares, unitsOf, UnrecordedCount } from './unrecorded.ts';

/** Plain successes wait this long, or until there are this many, for others to share their commit. */
const LINGER_MS = 50;
const ENOUGH_ROWS = 512;

/**
 * Collects results, commits them in sets, and only then lets the lanes forget them. While the database is away, it
 * keeps them. All tenants share a commit, so whatever would delay or fail it goes to the `DeferredRecorder`.
 */
export class Recorder {
  readonly unrecorded = new UnrecordedCount();
  private entries: Entry[] = [];
  private readonly deferred: DeferredRecorder;
  /** The connection broke during a commit, which may therefore have succeeded. */
  private isInDoubt = false;
  private timer?: NodeJS.Timeout;
  private readonly task = new SerialTask(
    () => this.flush(),
    (err) => this.deps.log.warn({ err }, 'Could not record attempts; will try again'),
  );

  constructor(
    private readonly deps: Pick<SenderDeps, 'hot' | 'clock' | 'ids' | 'log' | 'meters' | 'random'>,
    private readonly lease: Lease,
    faults: FaultReporter,
    private readonly onRecorded: (tenantId: string) => void,
  ) {
    this.deferred = new DeferredRecorder(deps, faults, {
      commit: (entries) => this.commit(entries, 'wait', true),
      release: (entries) => this.release(entries),
    });
  }

  add(result: CompletedRequest): void {
    const { lane, rows, outcome } = result;
    this.entries.push(result);
    this.unrecorded.add(lane.tenantId, unitsOf(result));
    const isUrgent = outcome.errorCode !== null || rows[0]!.key !== null || !lane.isHealthy;
    if (isUrgent || this.entries.length >= ENOUGH_ROWS) this.task.schedule();
    else this.timer ??= setTimeout(() => this.task.schedule(), LINGER_MS);
  }

  park(lane: Lane, rows: QueuedDelivery[]): void {
    if (rows.length === 0) return;
    this.entries.push({ lane, rows });
    this.task.schedule();
  }

  async stop(): Promise<void> {
    clearTimeout(this.timer);
    await Promise.all([this.task.stop(), this.deferred.stop()]);
  }

  /** A set that fails is tried again with all its webhooks locked, and then in halves until one tenant is left. */
  private async flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const [taken, rest] = takeShares(this.deferred.claim(this.entries));
    this.entries = rest;
    if (rest.length > 0) this.task.schedule();

    const sets = taken.length > 0 ? [taken] : [];
    let locking: Locking = 'needed';
    for (let set; (set = sets.shift());) {
      try {
        this.deferred.defer(await this.commit(set, locking, this.isInDoubt));
        this.release(set.filter(({ lane }) => !lane.isDeferred));
      } catch (error) {
        if (isUnavailable(error)) {
          this.isInDoubt = true;
          this.entries = set.concat(...sets, this.entries);
          throw error;
        }
        sets.push(...(locking === 'needed' ? [set] : this.split(set)));
        locking = 'all';
      }
    }
    this.isInDoubt = false;
  }

  /** Gives two halves by tenant, or defers the set if it is all of one. */
  private split(set: Entry[]): Entry[][] {
    const tenants = [...groupBy(set, ({ lane }) => lane.tenantId).values()];
    if (tenants.length > 1) return [tenants.splice(tenants.length >> 1).flat(), tenants.flat()];
    this.deferred.defer(set);
    return [];
  }

  /** Returns the entries that were left out because their webhook is locked. */
  private async commit(entries: Entry[], locking: Locking, isInDoubt: boolean): Promise<Entry[]> {
    const { workerId } = this.lease;
    const ours = entries.filter(({ lane }) => lane.workerId === workerId);
    if (ours.length === 0) return [];
    const { webhooks, busy } = await this.deps.hot.transaction((session) =>
      record(this.deps, session, ours, { workerId, locking, isInDoubt }),
    );
    if (webhooks.length > 0) {
      const lanes = byId(ours.map(({ lane }) => lane));
      for (const webhook of webhooks) lanes.get(webhook.id)!.updateHealth(webhook);
    }
    return ours.filter(({ lane }) => busy.has(lane.id));
  }

  private release(entries: Entry[]): void {
    this.deps.meters.countRequests(
      entries.flatMap((entry) => (isResult(entry) && !isFailedTransform(entry) ? entry.outcome : [])),
    );
    for (const entry of entries) {
      const { lane, rows } = entry;
      if (isResult(entry)) {
        this.unrecorded.add(lane.tenantId, -unitsOf(entry));
        lane.buffer.release(rows);
        if (entry.outcome.errorCode) lane.slotsTaken--;
      } else lane.buffer.releaseParked(rows);
    }
    for (const lane of new Set(entries.map((entry) => entry.lane))) {
      lane.wake(lane);
      this.onRecorded(lane.tenantId);
    }
  }
}
