/** A running sum for each tenant, and of them all. A tenant whose sum is back at zero takes no memory. */
export class TenantTotals {
  total = 0;
  private readonly sums = new Map<string, number>();

  of(tenantId: string): number {
    return this.sums.get(tenantId) ?? 0;
  }

  add(tenantId: string, change: number): void {
    const sum = this.of(tenantId) + change;
    this.total += change;
    if (sum > 0) this.sums.set(tenantId, sum);
    else this.sums.delete(tenantId);
  }
}
