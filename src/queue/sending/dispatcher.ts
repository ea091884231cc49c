import type { Limits } from '../../base/limits.ts';
import { MAX_BYTES_PER_CHAR } from '../../transport/response.ts';
import type { Due } from '../sql/read-ready.ts';
import type { Lane, Work } from './lane.ts';
import { needsLoading } from './request-sender.ts';

/**
 * A small cap on all requests would starve slow receivers, and none would let a burst swamp this process. So it is
 * only the requests of the last few milliseconds that are kept few.
 */
const YOUNG_MS = 5;
const MOST_YOUNG = 128;
/** A large request counts as several against the limits, which so bound memory too. */
const BYTES_PER_UNIT = 32_768;
/** How much of one tenant's requests may be waiting for the database, whose connections all tenants share. */
const MOST_LOADING_UNITS = 128;
/** A batch takes a statement of its own, however small it is. */
const LEAST_BATCH_LOADING_UNITS = 16;

function bytesOf(rows: Due[]): number {
  return rows.reduce((bytes, row) => bytes + row.payloadBytes, 0);
}

/** By the larger of the request's body and what may be kept of the response. */
function unitsFor({ policy }: Lane, bytes: number): number {
  return Math.ceil(Math.max(bytes, policy.responseBodyChars * MAX_BYTES_PER_CHAR) / BYTES_PER_UNIT);
}

interface TenantTurn {
  id: string;
  lanes: Set<Lane>;
  requests: number;
  units: number;
  loadingUnits: number;
}

interface Outlet {
  isOpen(): boolean;
  isOpenTo(tenantId: string): boolean;
  /** Resolves when the request has ended, and never rejects. Calls `onLoaded` if it had to fetch the request's rows. */
  send(work: Work, onLoaded: (rows: Due[]) => void): Promise<void>;
}

/** Starts requests while there is room. Tenants take turns, and within a tenant its webhooks do. */
export class Dispatcher {
  private readonly tenants = new Map<string, TenantTurn>();
  private readonly rota = new Set<TenantTurn>();
  private units = 0;
  private young = { count: 0 };
  private ageing?: NodeJS.Timeout;
  private isScheduled = false;

  constructor(
    private readonly limits: Limits,
    private readonly outlet: Outlet,
  ) {}

  offer(lane: Lane): void {
    if (lane.buffer.rows.length === 0) return;
    const id = lane.tenantId;
    let tenant = this.tenants.get(id);
    if (!tenant) this.tenants.set(id, (tenant = { id, lanes: new Set(), requests: 0, units: 0, loadingUnits: 0 }));
    tenant.lanes.add(lane);
    this.rota.add(tenant);
    this.resume();
  }

  /** Gives another turn to a tenant that the outlet was closed to. */
  resumeTenant(tenantId: string): void {
    const tenant = this.tenants.get(tenantId);
    if (tenant) this.rota.add(tenant);
    this.resume();
  }

  /** Waits for the end of this turn of the event loop, by when the connections that have answered are free again. */
  resume(): void {
    if (this.isScheduled) return;
    this.isScheduled = true;
    setImmediate(() => {
      this.isScheduled = false;
      if (this.outlet.isOpen()) this.dispatch();
    });
  }

  /** A Set is walked in the order of insertion, so whatever is deleted and added again goes to the back. */
  private dispatch(): void {
    for (const tenant of this.rota) {
      if (this.young.count >= MOST_YOUNG || this.units >= this.limits.requestsInFlight) return;
      this.rota.delete(tenant);
      const [lane] = tenant.lanes;
      if (!lane && tenant.requests === 0) this.tenants.delete(tenant.id);
      if (!lane || this.isFull(tenant, lane)) continue;

      tenant.lanes.delete(lane);
      this.rota.add(tenant);
      const work = lane.take();
      if (work) void this.run(tenant, work);
    }
  }

  private isFull({ id, requests, units, loadingUnits }: TenantTurn, lane: Lane): boolean {
    return (
      units >= this.limits.tenantConcurrency ||
      requests >= (lane.target.tenant.maxConcurrency ?? Infinity) ||
      loadingUnits >= MOST_LOADING_UNITS ||
      !this.outlet.isOpenTo(id)
    );
  }

  private async run(tenant: TenantTurn, work: Work): Promise<void> {
    const { young } = this;
    const { lane, format, rows } = work;
    // Of a batch that is sent again only the first row is in memory. It counts as full until the others are read.
    let units = unitsFor(lane, Math.max(bytesOf(rows), rows[0]!.batchId ? this.limits.batchBodyBytes : 0));
    let loadingUnits = needsLoading(work) ? Math.max(units, format === 'BATCH' ? LEAST_BATCH_LOADING_UNITS : 0) : 0;
    young.count++;
    this.count(tenant, 1, units);
    tenant.loadingUnits += loadingUnits;
    this.ageing ??= setTimeout(() => this.age(), YOUNG_MS);
    lane.wake(lane);

    await this.outlet.send(work, (loaded) => {
      const realUnits = unitsFor(lane, bytesOf(loaded));
      this.count(tenant, 0, realUnits - units);
      tenant.loadingUnits -= loadingUnits;
      [units, loadingUnits] = [realUnits, 0];
      this.resumeTenant(tenant.id);
    });

    young.count--;
    this.count(tenant, -1, -units);
    tenant.loadingUnits -= loadingUnits;
    this.rota.add(tenant);
    this.resume();
  }

  private count(tenant: TenantTurn, requests: number, units: number): void {
    tenant.requests += requests;
    tenant.units += units;
    this.units += units;
  }

  private age(): void {
    this.ageing = undefined;
    this.young = { count: 0 };
    this.resume();
  }
}
