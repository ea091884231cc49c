import type { Lane } from './lane.ts';

/**
 * Lanes that wait for something shared. Round robin over tenants, so one with many lanes does not delay another.
 * Unlike `CommitQueue`, it holds each item at most once and hands out one at a time.
 */
export class FairQueue {
  size = 0;
  /** A Map is walked in the order of insertion, so a tenant that is deleted and set again goes to the back. */
  private readonly tenants = new Map<string, Set<Lane>>();

  add(lane: Lane): void {
    let lanes = this.tenants.get(lane.tenantId);
    if (!lanes) this.tenants.set(lane.tenantId, (lanes = new Set()));
    if (!lanes.has(lane)) this.size++;
    lanes.add(lane);
  }

  shift(): Lane | undefined {
    const [first] = this.tenants;
    if (!first) return undefined;
    const [tenantId, lanes] = first;
    const [lane] = lanes;
    lanes.delete(lane!);
    this.size--;
    this.tenants.delete(tenantId);
    if (lanes.size > 0) this.tenants.set(tenantId, lanes);
    return lane;
  }
}
