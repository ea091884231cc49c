import { SerialTask } from '../../base/serial-task.ts';
import { announce } from '../../db/notifications.ts';
import type { Hint } from '../sql/hints.ts';
import { acquireLanes, findReady, keepLanes, lastAttemptTimes, releaseLanes } from '../sql/lanes.ts';
import { loadTargets, type Target } from '../target.ts';
import { BufferBudget } from './buffer-budget.ts';
import type { SenderDeps } from './deps.ts';
import { Lane } from './lane.ts';
import type { Lease } from './lease.ts';

const IDLE_CHECK_MS = 250;
const POLL_EVERY_MS = 5000;
const IDLE_MS = 2000;
const LANES_AT_ONCE = 500;

/** `announce` tells other workers of freed lanes, `rebalance` leaves reassigned ones, `poll` looks for ready rows. */
type Step = 'announce' | 'rebalance' | 'poll';

/**
 * Takes up to LANES_AT_ONCE ids for `work`, and puts them back if it fails. Half are the newest, so that a webhook does
 * not wait for the thousands that another tenant has just asked for.
 */
async function processSome(ids: Set<string>, work: (taken: string[]) => Promise<void>): Promise<void> {
  const taken = [...ids];
  taken.splice(LANES_AT_ONCE / 2, Math.max(0, taken.length - LANES_AT_ONCE));
  for (const id of taken) ids.delete(id);
  try {
    if (taken.length > 0) await work(taken);
  } catch (error) {
    for (const id of taken) ids.add(id);
    throw error;
  }
}

/** Acquires the lanes that have work and fall to this worker, keeps their targets fresh, and releases them. */
export class Lanes {
  private readonly lanes = new Map<string, Lane>();
  /** Webhooks whose lane is to be acquired. */
  private readonly wanted = new Set<string>();
  /** Another worker's, or disabled. Their hints are ignored until something changes or the next poll. */
  private readonly declined = new Set<string>();
  /** Webhooks that have changed, and must be read again. */
  private readonly stale = new Set<string>();
  /** Given up here, and still ours in the database. */
  private readonly toRelease = new Set<string>();
  private readonly dueSteps = new Set<Step>();
  private readonly budget = new BufferBudget();
  private isLeaving = false;
  private pollAt = 0;
  private readonly timer = setInterval(() => this.dropIdle(), IDLE_CHECK_MS);
  private readonly task = new SerialTask(
    () => this.reconcile(),
    (err) => this.deps.log.warn({ err }, 'Could not manage the lanes'),
  );

  constructor(
    private readonly deps: Pick<SenderDeps, 'hot' | 'clock' | 'limits' | 'log' | 'policies'>,
    private readonly lease: Lease,
    private readonly wake: (lane: Lane) => void,
  ) {}

  /** Whether every request has ended and been recorded. */
  get holdNothing(): boolean {
    return [...this.lanes.values()].every((lane) => lane.buffer.holdsNothing);
  }

  hint({ webhookId, seq }: Hint): void {
    const lane = this.lanes.get(webhookId);
    if (lane) {
      lane.lastActiveAt = performance.now();
      lane.buffer.hint(seq);
      this.wake(lane);
    } else if (!this.declined.has(webhookId)) {
      this.wanted.add(webhookId);
      this.task.schedule();
    }
  }

  /** Nothing more is sent to the webhook until it has been read again. It may also have become worth acquiring. */
  refresh(webhookId: string): void {
    this.lanes.get(webhookId)?.close('closed');
    this.stale.add(webhookId);
    this.task.schedule();
  }

  /** With no id, for all tenants. */
  refreshTenant(tenantId?: string): void {
    for (const lane of this.lanes.values()) {
      if (tenantId === undefined || lane.tenantId === tenantId) this.refresh(lane.id);
    }
    this.rebalance();
  }

  rebalance(): void {
    this.dueSteps.add('rebalance').add('poll');
    this.task.schedule();
  }

  /** The lease is lost, and the lanes with it. */
  abandon(): void {
    for (const lane of this.lanes.values()) lane.close('leaving');
    this.lanes.clear();
  }

  leave(): void {
    this.isLeaving = true;
    for (const lane of this.lanes.values()) lane.close('leaving');
  }

  stop(): Promise<void> {
    clearInterval(this.timer);
    return this.task.stop();
  }

  private dropIdle(): void {
    const now = performance.now();
    for (const lane of this.lanes.values()) {
      if (!lane.buffer.holdsNothing || lane.buffer.isAwaitingRows) lane.lastActiveAt = now;
      if (!lane.buffer.holdsNothing) continue;
      if (lane.state === 'leaving') this.dueSteps.add('announce');
      else if (lane.state === 'closed' || now - lane.lastActiveAt < IDLE_MS) continue;
      lane.close('leaving');
      this.lanes.delete(lane.id);
      this.toRelease.add(lane.id);
    }
    if (now >= this.pollAt) this.dueSteps.add('poll');
    this.task.schedule();
  }

  /** One step at a time, so that a release cannot overtake the acquiring of the same lane. */
  private async reconcile(): Promise<void> {
    const { hot } = this.deps;
    const { workerId, isHeld } = this.lease;
    if (!isHeld) return;
    while (this.toRelease.size > 0) await processSome(this.toRelease, (ids) => releaseLanes(hot, workerId, ids));
    await this.ifDue('announce', () => announce(hot, 'workers'));
    if (!this.lease.partition || this.isLeaving) return;

    await this.ifDue('rebalance', () => this.leaveReassigned());
    await this.ifDue('poll', () => this.findReady());
    await processSome(this.stale, (ids) => this.reload(ids));
    await processSome(this.wanted, (ids) => this.acquire(ids));
    if (this.stale.size + this.wanted.size > 0) this.task.schedule();
  }

  /** A step is done again if it fails, or is asked for while it is under way. */
  private async ifDue(step: Step, work: () => Promise<void>): Promise<void> {
    try {
      if (this.dueSteps.delete(step)) await work();
    } catch (error) {
      this.dueSteps.add(step);
      throw error;
    }
  }

  // Each step takes the partition as it is now. One that changes later asks for a new rebalance and poll.
  private async leaveReassigned(): Promise<void> {
    const { partition } = this.lease;
    if (!partition) return;
    const lanes = [...this.lanes.values()];
    const kept = new Set(await keepLanes(this.deps.hot, partition, [...this.lanes.keys()]));
    for (const lane of lanes) if (!kept.has(lane.id)) lane.close('leaving');
  }

  private async findReady(): Promise<void> {
    this.pollAt = performance.now() + POLL_EVERY_MS;
    this.declined.clear();
    for (const hint of await findReady(this.deps.hot)) this.hint(hint);
  }

  /** A target may name a policy so new that this process has not read it yet. */
  private async load(webhookIds: string[]): Promise<Target[]> {
    const targets = await loadTargets(this.deps.hot, webhookIds);
    await this.deps.policies.refresh();
    return targets;
  }

  private async reload(webhookIds: string[]): Promise<void> {
    const closed = new Map<string, Lane>();
    for (const id of webhookIds) {
      const lane = this.lanes.get(id);
      if (lane) closed.set(id, lane);
      else this.wanted.add(id);
    }
    if (closed.size === 0) return;
    for (const target of await this.load([...closed.keys()])) {
      const { id, deletedAt } = target.webhook;
      if (deletedAt) continue;
      const lane = closed.get(id)!;
      closed.delete(id);
      if (!this.stale.has(id) && lane.state === 'closed') lane.open(target);
    }
    for (const gone of closed.values()) gone.close('leaving');
  }

  private async acquire(webhookIds: string[]): Promise<void> {
    const { deps } = this;
    const { partition } = this.lease;
    if (!partition) return;
    const ids = webhookIds.filter((id) => !this.lanes.has(id));
    const acquired = await acquireLanes(deps.hot, partition, ids);
    const targets = acquired.length > 0 ? await this.load(acquired) : [];
    const rated = targets.filter(({ webhook }) => webhook.ratePerSecond).map(({ webhook }) => webhook.id);
    const lastAttempts = await lastAttemptTimes(deps.hot, rated);
    if (partition.workerId !== this.lease.workerId || this.isLeaving) return;

    for (const id of ids) this.declined.add(id);
    for (const target of targets) {
      const { id } = target.webhook;
      const lane = new Lane(deps, partition.workerId, target, lastAttempts.get(id) ?? 0, this.budget, this.wake);
      this.declined.delete(id);
      this.toRelease.delete(id);
      this.lanes.set(id, lane);
      if (!this.stale.has(id)) lane.open(target);
    }
  }
}
