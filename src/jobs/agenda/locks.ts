import { EventEmitter, once } from 'node:events';
import type { JobParameters, JobRepository } from 'agenda';
import type { Job } from '../job.ts';
import type { Store } from './store.ts';

/** After this long another process may take a job over, whether its holder has died or is only slow. */
export const LOCK_MS = 8000;
const MAX_POLL_GAP_MS = 1000;
const NEVER_EXPIRES = new Date(8.64e15);

/**
 * Stands between Agenda and its store, and decides when a job is due and when its lock has expired.
 *
 * Agenda judges both by each process's own clock, and mishandles a lock that expires while it holds it. So every
 * time in the store is by the store's clock, and Agenda is only handed jobs to run at once, under a lock that it
 * takes to be endless. No error of the store reaches it, so every job that it is handed is also handed back.
 */
export class Locks {
  /** The repository to give to Agenda. */
  readonly repository: JobRepository;
  private offsetMs = 0;
  private isClosed = false;
  /** Jobs that are being claimed, run or released. */
  private readonly busy = new Set<string>();
  private readonly polledMs = new Map<string, number>();
  private readonly events = new EventEmitter();

  constructor(
    private readonly store: Store,
    private readonly jobs: Job[],
    private readonly tickMs: number,
    private readonly report: (error: unknown) => void,
  ) {
    const overrides: Partial<JobRepository> = {
      getNextJobToRun: (name) => this.claim(name),
      saveJobState: (state) => this.save(state),
      saveJob: (state, options) => store.repository.saveJob({ ...state, nextRunAt: this.storeTime() }, options),
    };
    this.repository = Object.assign(Object.create(store.repository) as JobRepository, overrides);
  }

  async syncClock(): Promise<void> {
    this.offsetMs = (await this.store.now()).getTime() - performance.now();
  }

  /** The store's time, `aheadMs` from now. */
  storeTime(aheadMs = 0): Date {
    return new Date(performance.now() + this.offsetMs + aheadMs);
  }

  /** Claims no more, and waits until every job that was claimed has run and is unlocked. */
  async close(): Promise<void> {
    this.isClosed = true;
    while (this.busy.size > 0) await once(this.events, 'free');
  }

  private async claim(name: string): Promise<JobParameters | undefined> {
    if (this.isClosed || this.busy.has(name) || !this.shouldPoll(name)) return undefined;
    this.busy.add(name);
    // A job that falls due just after this tick would otherwise wait for the whole of the next.
    const dueBy = this.storeTime(this.tickMs / 2);
    const state = await this.store.repository
      .getNextJobToRun(name, dueBy, this.storeTime(-LOCK_MS), this.storeTime(), undefined)
      .catch(this.report);
    if (state) return { ...state, nextRunAt: null, lockedAt: NEVER_EXPIRES };
    this.free(name);
    return undefined;
  }

  /** Agenda asks for every job at every tick, which a job that recurs rarely does not need. */
  private shouldPoll(name: string): boolean {
    const gapMs = Math.min(this.everyMs(name) / 10, MAX_POLL_GAP_MS);
    if (performance.now() - (this.polledMs.get(name) ?? -Infinity) < gapMs) return false;
    this.polledMs.set(name, performance.now());
    return true;
  }

  /** Agenda saves a job as it starts, and again without its lock as it ends. The claim has made the first needless. */
  private async save(state: JobParameters): Promise<void> {
    if (state.lockedAt) return;
    const ranMs = performance.now() - this.polledMs.get(state.name)!;
    const nextRunAt = this.storeTime(this.everyMs(state.name) - ranMs);
    // Agenda would cancel the run if it noticed, during this write, that it had cleared the lock itself.
    state.lockedAt = NEVER_EXPIRES;
    await this.store.repository
      .saveJobState({ ...state, nextRunAt, lockedAt: undefined }, undefined)
      .catch(this.report);
    this.free(state.name);
  }

  private everyMs(name: string): number {
    return this.jobs.find((job) => job.name === name)!.everyMs;
  }

  private free(name: string): void {
    this.busy.delete(name);
    this.events.emit('free');
  }
}
