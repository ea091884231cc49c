import { groupBy } from '../../base/collections.ts';
import { messageOf } from '../../base/errors.ts';
import { SerialTask } from '../../base/serial-task.ts';
import { SERVICE_FAULTS, type ServiceFault } from '../../base/service-faults.ts';
import { ServiceFaultError } from '../../transport/index.ts';
import { alertOperator } from '../raise-notices.ts';
import { saveFaults } from '../sql/lanes.ts';
import { lockFaultSubject } from '../sql/notices.ts';
import type { Target } from '../target.ts';
import type { SenderDeps } from './deps.ts';
import type { Lane, PendingRequest } from './lane.ts';

const SYNC_EVERY_MS = 250;
/** A fault that is still there after this long is worth a notice. */
const LASTING_MS = 2000;
/** Another process, or this one after a restart, raises no second notice on a subject within this time. */
const NOTICE_EVERY_MS = 3_600_000;

interface LaneFault {
  kind: ServiceFault;
  /** Equal for faults with one cure, however many webhooks they hold up. */
  subject: string;
  detail: string;
  /** A signer may fail for one event alone, so only this delivery's leaving shows that the fault is over. */
  deliveryId: string;
  target: Target;
  firstSeenAt: number;
  lastSeenAt: number;
}

/** Makes service faults known: on the lane's row for every process to read, and once in the log and in a notice. */
export class FaultReporter {
  private readonly faults = new Map<Lane, LaneFault>();
  /** The lanes whose row is out of date. */
  private readonly unsaved = new Set<Lane>();
  /** The subjects that are logged and not over, and whether each has had its notice. */
  private readonly subjects = new Map<string, boolean>();
  private readonly timer = setInterval(() => this.task.schedule(), SYNC_EVERY_MS);
  private readonly task = new SerialTask(
    () => this.sync(),
    (err) => this.deps.log.warn({ err }, 'Could not store a fault; will try again'),
  );

  constructor(private readonly deps: Pick<SenderDeps, 'db' | 'hot' | 'clock' | 'ids' | 'log'>) {}

  report({ lane, rows }: Pick<PendingRequest, 'lane' | 'rows'>, err: unknown): void {
    const { target } = lane;
    const kind = err instanceof ServiceFaultError ? err.kind : 'INTERNAL';
    const subject = `${SERVICE_FAULTS[kind]}${kind === 'SIGNER' ? ` ("${target.webhook.signer}")` : ''}.`;
    if (!this.subjects.has(subject)) {
      this.subjects.set(subject, false);
      this.deps.log.error({ err, webhookId: lane.id }, 'Could not send, through a fault of ours; no attempt is spent');
    }
    const lastSeenAt = performance.now();
    const known = this.faults.get(lane);
    if (known?.kind !== kind) this.unsaved.add(lane);
    const firstSeenAt = known?.kind === kind ? known.firstSeenAt : lastSeenAt;
    const { deliveryId } = rows[0]!;
    this.faults.set(lane, { kind, subject, detail: messageOf(err), deliveryId, target, firstSeenAt, lastSeenAt });
  }

  noteSent({ lane, rows }: PendingRequest): void {
    const fault = this.faults.get(lane);
    if (fault && rows.some(({ deliveryId }) => deliveryId === fault.deliveryId)) this.clear(lane);
  }

  noteRecorded(lane: Lane): void {
    if (this.faults.get(lane)?.kind === 'STORAGE') this.clear(lane);
  }

  stop(): Promise<void> {
    clearInterval(this.timer);
    return this.task.stop();
  }

  private clear(lane: Lane): void {
    this.faults.delete(lane);
    this.unsaved.add(lane);
  }

  private async sync(): Promise<void> {
    // A webhook that has changed is tried again at once, and shows the fault anew if it still has it.
    for (const [lane, { kind, target }] of this.faults) {
      if (kind !== 'STORAGE' && (lane.state === 'leaving' || lane.target !== target)) this.clear(lane);
    }
    await this.save();
    const bySubject = groupBy(this.faults.values(), ({ subject }) => subject);
    for (const subject of this.subjects.keys()) if (!bySubject.has(subject)) this.subjects.delete(subject);
    for (const [subject, faults] of bySubject) {
      const lasting = faults.find(({ firstSeenAt, lastSeenAt }) => lastSeenAt - firstSeenAt >= LASTING_MS);
      if (!lasting || this.subjects.get(subject)) continue;
      await this.notify(lasting);
      this.subjects.set(subject, true);
    }
  }

  private async save(): Promise<void> {
    const lanes = [...this.unsaved];
    this.unsaved.clear();
    const rows = lanes.map((lane) => ({ id: lane.id, workerId: lane.workerId, kind: this.faults.get(lane)?.kind }));
    try {
      await saveFaults(this.deps.hot, rows);
    } catch (error) {
      for (const lane of lanes) this.unsaved.add(lane);
      throw error;
    }
  }

  private async notify({ subject, detail, target }: LaneFault): Promise<void> {
    const message =
      `${subject} Deliveries to ${target.webhook.id}, and to any other webhook with this fault, ` +
      `wait until it is mended, and spend no attempt. The cause: ${detail.replaceAll('\0', '')}`;
    await this.deps.db.transaction(async (session) => {
      // Every process meets a fault at about the same moment.
      await lockFaultSubject(session, subject);
      const alert = { kind: 'SERVICE_FAULT', subject, message, isQuiet: true, everyMs: NOTICE_EVERY_MS } as const;
      await alertOperator(this.deps, session, alert);
    });
  }
}
