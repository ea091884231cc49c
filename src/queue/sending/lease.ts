import { SerialTask } from '../../base/serial-task.ts';
import type { Partition } from '../sql/lanes.ts';
import { LEASE_MS, markLeaving, registerWorker, removeWorker, renewWorker } from '../sql/workers.ts';
import type { SenderDeps } from './deps.ts';

const RENEW_EVERY_MS = 1000;
/** Sending stops this long before others may take the lanes. */
const MARGIN_MS = 2000;
/** After an outage every lease has run out. The other workers get this long to renew theirs. */
const REAP_GRACE_MS = 3000;

interface LeaseObserver {
  /** The workers that share the lanes have changed, or sending may go on after a break. */
  onChange(): void;
  /** This worker was taken for dead, and its lanes are gone. It goes on under a new id. */
  onLoss(): void;
}

/**
 * This process's right to send. It is renewed over the listener's connection, so while it holds, the process has also
 * heard of every change to what it keeps in memory.
 */
export class Lease {
  workerId: string;
  private members: string[] = [];
  private isRegistered = false;
  private isPaused = true;
  private settingChanges = 0;
  private heldUntil = 0;
  private heldSince = 0;
  private readonly timer = setInterval(() => this.renewTask.schedule(), RENEW_EVERY_MS);
  private readonly renewTask = new SerialTask(
    () => this.renew(),
    (err) => this.deps.log.debug({ err }, 'Could not renew the lease'),
  );

  constructor(
    private readonly deps: Pick<SenderDeps, 'ids' | 'listener' | 'log'>,
    private readonly observer: LeaseObserver,
  ) {
    this.workerId = deps.ids.next('wrk');
    deps.listener.on('lost', () => (this.heldUntil = 0));
    // The changed setting may be a pause, so nothing is sent until the next renewal has read it.
    deps.listener.on('setting', () => {
      this.isPaused = true;
      this.settingChanges++;
    });
    for (const event of ['connected', 'workers', 'setting'] as const)
      deps.listener.on(event, () => this.renewTask.schedule());
    this.renewTask.schedule();
  }

  get isHeld(): boolean {
    return performance.now() < this.heldUntil;
  }

  get maySend(): boolean {
    return this.isHeld && !this.isPaused;
  }

  /** Null before the first renewal, and once the worker is leaving. */
  get partition(): Partition | null {
    const rank = this.members.indexOf(this.workerId);
    return rank < 0 ? null : { workerId: this.workerId, rank, count: this.members.length };
  }

  /** Lets the other workers take each lane as soon as this one has finished with it. */
  leave(): Promise<void> {
    return markLeaving(this.deps.listener, this.workerId);
  }

  async end(): Promise<void> {
    clearInterval(this.timer);
    await this.renewTask.stop();
    this.heldUntil = 0;
    await removeWorker(this.deps.listener, this.workerId);
  }

  private async renew(): Promise<void> {
    const { listener } = this.deps;
    if (!this.isRegistered) await registerWorker(listener, this.workerId);
    this.isRegistered = true;
    const { settingChanges } = this;
    const startedAt = performance.now();
    if (!this.isHeld) this.heldSince = startedAt;
    const renewal = await renewWorker(listener, this.workerId, startedAt - this.heldSince > REAP_GRACE_MS);
    if (!renewal) return this.startAgain();

    const isPaused = renewal.isPaused || settingChanges !== this.settingChanges;
    const hasChanged = !this.isHeld || isPaused !== this.isPaused || renewal.members.join() !== this.members.join();
    this.members = renewal.members;
    this.isPaused = isPaused;
    this.heldUntil = startedAt + LEASE_MS - MARGIN_MS;
    if (hasChanged) this.observer.onChange();
  }

  private startAgain(): void {
    this.deps.log.warn('This process was silent for too long, and others have taken over its work');
    this.workerId = this.deps.ids.next('wrk');
    this.isRegistered = false;
    this.heldUntil = 0;
    this.observer.onLoss();
    this.renewTask.schedule();
  }
}
