import { setTimeout } from 'node:timers/promises';
import { isUnavailable } from '../../db/errors.ts';
import { ServiceFaultError } from '../../transport/index.ts';
import { parseHints } from '../sql/hints.ts';
import type { QueuedDelivery } from '../sql/read-ready.ts';
import type { SenderDeps } from './deps.ts';
import { Dispatcher } from './dispatcher.ts';
import { FaultReporter } from './fault-reporter.ts';
import type { Lane, PendingRequest } from './lane.ts';
import { Lanes } from './lanes.ts';
import { Lease } from './lease.ts';
import { Reader } from './reader.ts';
import { Recorder } from './recorder.ts';
import { RequestSender } from './request-sender.ts';

/** How long a stopping process waits for a database that is away. What it cannot record is sent again. */
const GIVE_UP_AFTER_MS = 10_000;
const PAUSE_AFTER_FAULT_MS = 1000;
/** Rows also count as out of date while another transaction has locked them, so trying again at once would spin. */
const PAUSE_WHEN_OUTDATED_MS = 25;

/**
 * The sending half of a process. A hint says that a webhook has ready rows. `Lanes` leases the webhook, the `Reader`
 * fills its lane, and the `Dispatcher` decides when a request starts. The `RequestSender` prepares and sends it, and
 * the `Recorder` commits the result.
 */
export class Sender {
  private readonly lease: Lease;
  private readonly lanes: Lanes;
  private readonly reader: Reader;
  private readonly dispatcher: Dispatcher;
  private readonly requestSender: RequestSender;
  private readonly recorder: Recorder;
  private readonly faults: FaultReporter;
  private requests = 0;

  static start(deps: SenderDeps): Sender {
    return new Sender(deps);
  }

  private constructor(private readonly deps: SenderDeps) {
    this.lease = new Lease(deps, {
      onChange: () => {
        this.lanes.rebalance();
        this.dispatcher.resume();
      },
      onLoss: () => this.lanes.abandon(),
    });
    this.faults = new FaultReporter(deps);
    this.recorder = new Recorder(deps, this.lease, this.faults, (tenantId) => this.dispatcher.resumeTenant(tenantId));
    this.reader = new Reader(deps, this.recorder);
    this.requestSender = new RequestSender(deps, this.lease);
    this.dispatcher = new Dispatcher(deps.limits, {
      maySend: () => this.lease.maySend && !this.recorder.unrecorded.isFull,
      maySendFor: (tenantId) => !this.recorder.unrecorded.isFullFor(tenantId),
      send: (request, onLoaded) => this.send(request, onLoaded),
    });
    this.lanes = new Lanes(deps, this.lease, (lane) => this.wake(lane));
    deps.listener
      .on('ready', (text) => parseHints(text).forEach((hint) => this.lanes.hint(hint)))
      .on('target', (webhookId) => this.lanes.refresh(webhookId))
      .on('tenant', (tenantId) => this.lanes.refreshTenant(tenantId))
      .on('workers', () => this.lanes.rebalance())
      .on('connected', () => this.lanes.refreshTenant());
  }

  /** Starts no more requests, lets those in flight finish, records them, and hands the lanes on. */
  async stop(): Promise<void> {
    const warn = (err: unknown): void => this.deps.log.warn({ err }, 'Could not give up the lease; it will run out');
    this.lanes.leave();
    await this.lease.leave().catch(warn);
    while (this.requests > 0) await setTimeout(10);
    const givesUpAt = performance.now() + GIVE_UP_AFTER_MS;
    while (!this.lanes.holdNothing && performance.now() < givesUpAt) await setTimeout(10);
    await Promise.all([this.lanes.stop(), this.reader.stop(), this.recorder.stop(), this.faults.stop()]);
    await this.lease.end().catch(warn);
  }

  private wake(lane: Lane): void {
    this.reader.offer(lane);
    this.dispatcher.offer(lane);
  }

  private async send(request: PendingRequest, onLoaded: (rows: QueuedDelivery[]) => void): Promise<void> {
    const { lane } = request;
    this.requests++;
    try {
      const result = await this.requestSender.send(request, onLoaded);
      if (!result) return lane.putBack(request, PAUSE_WHEN_OUTDATED_MS);
      this.faults.noteSent(result);
      lane.pace.ended(result.outcome);
      this.recorder.add(result);
      // A failure keeps its slot until it is recorded, since the policy may then slow or disable the webhook.
      if (!result.outcome.errorCode) lane.slotsTaken--;
      this.wake(lane);
    } catch (err) {
      this.deps.meters.serviceFaults.inc();
      // The loss of the database is no fault of this webhook's, and is reported where it is detected.
      if (err instanceof ServiceFaultError || !isUnavailable(err)) this.faults.report(request, err);
      lane.putBack(request, PAUSE_AFTER_FAULT_MS);
    } finally {
      this.requests--;
    }
  }
}
