import { Semaphore } from './semaphore.ts';

/** Bounds the memory of the steps under way. */
const STEPS_AT_ONCE = 32;

/**
 * Works for several tenants side by side. A step may wait long for its tenant's time slices, so a job that took the
 * tenants one after another would let one of them hold up the rest.
 */
export class TenantLoops {
  private readonly running = new Map<string, Promise<void>>();
  private readonly steps = new Semaphore(STEPS_AT_ONCE);

  /**
   * For each tenant that has no loop yet, repeats `step` while it returns true, for about `budgetMs`. Resolves when these
   * loops have ended. `step` must not reject.
   */
  async run(
    tenantIds: Iterable<string>,
    budgetMs: number,
    step: (tenantId: string) => Promise<boolean>,
  ): Promise<void> {
    const endsAt = performance.now() + budgetMs;
    const loop = async (tenantId: string): Promise<void> => {
      while ((await this.steps.run(() => step(tenantId))) && performance.now() < endsAt);
      this.running.delete(tenantId);
    };
    const idle = [...tenantIds].filter((tenantId) => !this.running.has(tenantId));
    for (const tenantId of idle) this.running.set(tenantId, loop(tenantId));
    await Promise.all(idle.map((tenantId) => this.running.get(tenantId)!));
  }

  async finish(): Promise<void> {
    await Promise.all(this.running.values());
  }
}
