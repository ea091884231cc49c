import type { Limits } from '../../base/limits.ts';
import type { Lane, Work } from './lane.ts';

/**
 * A small cap on all requests would starve slow receivers, and none would let a burst swamp this process. So it is
 * only the requests of the last few milliseconds that are kept few.
 */
const YOUNG_MS = 5;
const MOST_YOUNG = 128;
/** A large request counts as several against the limits, which so bound memory too. */
const BYTES_PER_UNIT = 32_768;

interface TenantTurn {
  id: string;
  lanes: Set<Lane>;
  requests: number;
  units: number;
}

interface Outlet {
  isOpen(): boolean;
  /** Resolves when the request has ended. Never rejects. */
  send(work: Work): Promise<void>;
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
    const { id } = lane.target.tenant;
    let tenant = this.tenants.get(id);
    if (!tenant) this.tenants.set(id, (tenant = { id, lanes: new Set(), requests: 0, units: 0 }));
    tenant.lanes.add(lane);
    this.rota.add(tenant);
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

  private isFull({ requests, units }: TenantTurn, lane: Lane): boolean {
    return units >= this.limits.tenantConcurrency || requests >= (lane.target.tenant.maxConcurrency ?? Infinity);
  }

  private async run(tenant: TenantTurn, work: Work): Promise<void> {
    const { young } = this;
    const units = Math.ceil(work.rows.reduce((bytes, row) => bytes + row.payloadBytes, 0) / BYTES_PER_UNIT);
    young.count++;
    this.count(tenant, 1, units);
    this.ageing ??= setTimeout(() => this.age(), YOUNG_MS);
    work.lane.wake(work.lane);

    await this.outlet.send(work);

    young.count--;
    this.count(tenant, -1, -units);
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
