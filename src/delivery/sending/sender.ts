import { setTimeout } from 'node:timers/promises';
import { parseHints } from '../../db/notifications.ts';
import type { Core } from '../core.ts';
import { Courier } from './courier.ts';
import { Dispatcher } from './dispatcher.ts';
import type { Lane, Work } from './lane.ts';
import { Lanes } from './lanes.ts';
import { Lease } from './lease.ts';
import { Reader } from './reader.ts';
import { Recorder } from './recorder.ts';

/** How long a stopping process waits for a database that is away. What it cannot record is sent again. */
const GIVE_UP_AFTER_MS = 10_000;

/**
 * The sending half of a process. A hint says that a webhook has ready rows; `Lanes` leases the webhook; the `Reader`
 * fills its lane; the `Dispatcher` starts requests in turn; the `Courier` makes each; the `Recorder` commits the results.
 */
export class Sender {
  private readonly lease: Lease;
  private readonly lanes: Lanes;
  private readonly reader: Reader;
  private readonly dispatcher: Dispatcher;
  private readonly courier: Courier;
  private readonly recorder: Recorder;
  private requests = 0;

  static start(core: Core): Sender {
    return new Sender(core);
  }

  private constructor(private readonly core: Core) {
    this.lease = new Lease(core, {
      onChange: () => {
        this.lanes.rebalance();
        this.dispatcher.resume();
      },
      onLoss: () => this.lanes.abandon(),
    });
    this.recorder = new Recorder(core, this.lease, () => this.dispatcher.resume());
    this.reader = new Reader(core, this.recorder);
    this.courier = new Courier(core, this.lease);
    this.dispatcher = new Dispatcher(core.limits, {
      isOpen: () => this.lease.maySend && !this.recorder.isFull,
      send: (work) => this.send(work),
    });
    this.lanes = new Lanes(core, this.lease, (lane) => this.wake(lane));
    core.listener
      .on('ready', (text) => parseHints(text).forEach((hint) => this.lanes.hint(hint)))
      .on('target', (webhookId) => this.lanes.refresh(webhookId))
      .on('tenant', (tenantId) => this.lanes.refreshTenant(tenantId))
      .on('workers', () => this.lanes.rebalance())
      .on('connected', () => this.lanes.refreshTenant());
  }

  /** Starts no more requests, lets those in flight finish, records them, and hands the lanes on. */
  async stop(): Promise<void> {
    const warn = (err: unknown): void => this.core.log.warn({ err }, 'Could not give up the lease; it will run out');
    this.lanes.leave();
    await this.lease.leave().catch(warn);
    while (this.requests > 0) await setTimeout(10);
    const givesUpAt = performance.now() + GIVE_UP_AFTER_MS;
    while (!this.lanes.holdNothing && performance.now() < givesUpAt) await setTimeout(10);
    await Promise.all([this.lanes.stop(), this.reader.stop(), this.recorder.stop()]);
    await this.lease.end().catch(warn);
  }

  private wake(lane: Lane): void {
    this.reader.offer(lane);
    this.dispatcher.offer(lane);
  }

  private async send(work: Work): Promise<void> {
    const { lane } = work;
    this.requests++;
    try {
      const result = await this.courier.send(work);
      if (!result) return lane.giveBack(work, false);
      lane.pace.ended(result.outcome);
      this.recorder.add(result);
      if (!result.outcome.errorCode) lane.slotsTaken--;
      this.wake(lane);
    } catch (err) {
      this.core.log.error({ err, webhookId: lane.id }, 'Could not send, through a fault of ours; no attempt is spent');
      this.core.meters.ownFaults.inc();
      lane.giveBack(work, true);
    } finally {
      this.requests--;
    }
  }
}
