import type { Limits } from '../../base/limits.ts';
import { MAX_BYTES_PER_CHAR } from '../../transport/response.ts';
import type { QueuedDelivery } from '../sql/read-ready.ts';
import type { Lane, PendingRequest } from './lane.ts';
import { needsLoading } from './request-sender.ts';

/**
 * A low limit on all requests in flight would starve slow receivers, and no limit would let a burst swamp this process.
 * So the low limit applies only to the unanswered requests that started within this window.
 */
const BURST_WINDOW_MS = 5;
const MOST_PER_BURST = 128;
/** The concurrency limits count units. A large request is several units, so that the limits also bound memory. */
const BYTES_PER_UNIT = 32_768;
/** How much of one tenant's requests may be waiting for the database, whose connections all tenants share. */
const MOST_LOADING_UNITS = 128;
/** A batch takes a statement of its own, however small it is. */
const LEAST_BATCH_LOADING_UNITS = 16;

function bytesOf(rows: QueuedDelivery[]): number {
  return rows.reduce((bytes, row) => bytes + row.payloadBytes, 0);
}

/** By the larger of the request's body and what may be kept of the response. */
function unitsFor({ policy }: Lane, bytes: number): number {
  return Math.ceil(Math.max(bytes, policy.responseBodyChars * MAX_BYTES_PER_CHAR) / BYTES_PER_UNIT);
}

interface TenantLoad {
  id: string;
  lanes: Set<Lane>;
  requests: number;
  units: number;
  loadingUnits: number;
}

interface DispatchHooks {
  maySend(): boolean;
  maySendFor(tenantId: string): boolean;
  /** Resolves when the request has ended, and never rejects. Calls `onLoaded` if it had to fetch the request's rows. */
  send(request: PendingRequest, onLoaded: (rows: QueuedDelivery[]) => void): Promise<void>;
}

/** Starts requests while there is room. It goes round robin over tenants, and over the webhooks within each. */
export class Dispatcher {
  private readonly tenants = new Map<string, TenantLoad>();
  private readonly roundRobin = new Set<TenantLoad>();
  private units = 0;
  private burst = { count: 0 };
  private burstTimer?: NodeJS.Timeout;
  private isScheduled = false;

  constructor(
    private readonly limits: Limits,
    private readonly hooks: DispatchHooks,
  ) {}

  offer(lane: Lane): void {
    if (lane.buffer.rows.length === 0) return;
    const id = lane.tenantId;
    let tenant = this.tenants.get(id);
    if (!tenant) this.tenants.set(id, (tenant = { id, lanes: new Set(), requests: 0, units: 0, loadingUnits: 0 }));
    tenant.lanes.add(lane);
    this.roundRobin.add(tenant);
    this.resume();
  }

  /** Puts a tenant that had reached a limit back in the round robin. */
  resumeTenant(tenantId: string): void {
    const tenant = this.tenants.get(tenantId);
    if (tenant) this.roundRobin.add(tenant);
    this.resume();
  }

  /**
   * Waits for the end of this iteration of the event loop, by when the connections that have answered are free again.
   */
  resume(): void {
    if (this.isScheduled) return;
    this.isScheduled = true;
    setImmediate(() => {
      this.isScheduled = false;
      if (this.hooks.maySend()) this.dispatch();
    });
  }

  /** A Set is walked in the order of insertion, so whatever is deleted and added again goes to the back. */
  private dispatch(): void {
    for (const tenant of this.roundRobin) {
      if (this.burst.count >= MOST_PER_BURST || this.units >= this.limits.requestsInFlight) return;
      this.roundRobin.delete(tenant);
      const [lane] = tenant.lanes;
      if (!lane && tenant.requests === 0) this.tenants.delete(tenant.id);
      if (!lane || this.isFull(tenant, lane)) continue;

      tenant.lanes.delete(lane);
      this.roundRobin.add(tenant);
      const request = lane.take();
      if (request) void this.run(tenant, request);
    }
  }

  private isFull({ id, requests, units, loadingUnits }: TenantLoad, lane: Lane): boolean {
    return (
      units >= this.limits.tenantConcurrency ||
      requests >= (lane.target.tenant.maxConcurrency ?? Infinity) ||
      loadingUnits >= MOST_LOADING_UNITS ||
      !this.hooks.maySendFor(id)
    );
  }

  private async run(tenant: TenantLoad, request: PendingRequest): Promise<void> {
    const { burst } = this;
    const { lane, format, rows } = request;
    // Of a batch that is sent again only the first row is in memory. It counts as full until the others are read.
    let units = unitsFor(lane, Math.max(bytesOf(rows), rows[0]!.batchId ? this.limits.batchBodyBytes : 0));
    let loadingUnits = needsLoading(request) ? Math.max(units, format === 'BATCH' ? LEAST_BATCH_LOADING_UNITS : 0) : 0;
    burst.count++;
    this.count(tenant, 1, units);
    tenant.loadingUnits += loadingUnits;
    this.burstTimer ??= setTimeout(() => this.endBurst(), BURST_WINDOW_MS);
    lane.wake(lane);

    await this.hooks.send(request, (loaded) => {
      const realUnits = unitsFor(lane, bytesOf(loaded));
      this.count(tenant, 0, realUnits - units);
      tenant.loadingUnits -= loadingUnits;
      [units, loadingUnits] = [realUnits, 0];
      this.resumeTenant(tenant.id);
    });

    burst.count--;
    this.count(tenant, -1, -units);
    tenant.loadingUnits -= loadingUnits;
    this.roundRobin.add(tenant);
    this.resume();
  }

  private count(tenant: TenantLoad, requests: number, units: number): void {
    tenant.requests += requests;
    tenant.units += units;
    this.units += units;
  }

  private endBurst(): void {
    this.burstTimer = undefined;
    this.burst = { count: 0 };
    this.resume();
  }
}
