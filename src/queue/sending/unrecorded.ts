import { TenantTotals } from '../tenant-totals.ts';
import { isResult, type Entry } from './record.ts';

const BYTES_PER_UNIT = 8192;
/** A tenant with this many starts no request, and nor does any once the process has. */
const MOST_UNITS = 4096;
/** No more of one tenant's units count towards the process's limit, so that one tenant cannot reach it. */
const SHARE_UNITS = 1024;

/** A delivery is one unit, or several if its response is large. Each member of a batch stores the response again. */
export function unitsOf(entry: Entry): number {
  if (!isResult(entry)) return 1;
  const bytes = 2 * (entry.outcome.body?.length ?? 0);
  return entry.rows.length * Math.max(1, Math.ceil(bytes / BYTES_PER_UNIT));
}

/** Splits the entries for one commit from the rest: the first of each tenant, up to about `units`. */
export function takeShares(entries: Entry[], units = SHARE_UNITS): [taken: Entry[], rest: Entry[]] {
  const taken: Entry[] = [];
  const rest: Entry[] = [];
  const byTenant = new Map<string, number>();
  for (const entry of entries) {
    const sum = byTenant.get(entry.lane.tenantId) ?? 0;
    (sum < units ? taken : rest).push(entry);
    byTenant.set(entry.lane.tenantId, sum + unitsOf(entry));
  }
  return [taken, rest];
}

/** Counts the results that wait for their commit. The limits bound memory, and what a crash can repeat. */
export class UnrecordedCount {
  private readonly units = new TenantTotals();
  private shares = 0;

  get isFull(): boolean {
    return this.shares >= MOST_UNITS;
  }

  isFullFor(tenantId: string): boolean {
    return this.units.of(tenantId) >= MOST_UNITS;
  }

  add(tenantId: string, units: number): void {
    const before = this.units.of(tenantId);
    const after = before + units;
    this.shares += Math.min(after, SHARE_UNITS) - Math.min(before, SHARE_UNITS);
    this.units.add(tenantId, units);
  }
}
