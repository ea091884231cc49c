import { idBoundary } from '../../base/ids.ts';
import { reportModuleFaults } from '../../queue/index.ts';
import type { PolicySnapshot } from '../policy-store/index.ts';
import type { RetentionDeps } from './deps.ts';
import { LOG_STEPS } from './log.ts';
import { RetentionPass, ROWS_AT_ONCE } from './pass.ts';
import { reportProblems } from './problems.ts';
import { deleteEmptyBatches } from './sql/deliveries.ts';
import { deleteOld } from './sql/rows.ts';
import { isAnythingDue, lockRetention, wakeSweeps } from './sql/sweeps.ts';
import { DAY_MS } from './sweep.ts';
import { adoptRetention } from './unconfirmed.ts';

const NOTICE_KEEP_MS = 90 * DAY_MS;
const AUDIT_KEEP_MS = 365 * DAY_MS;
const EXPIRED_KEY_KEEP_MS = 90 * DAY_MS;
const TIDY_EVERY_MS = 60_000;

type Step = (pass: RetentionPass) => Promise<boolean>;

/** Deletes what has been kept for long enough, in short transactions. */
export class Retention {
  private snapshot?: PolicySnapshot;
  /** What the policies kept when the sweeps were last woken. A new process wakes them too, for its config's sake. */
  private keeping?: string;
  private adoptAtMs = 0;
  private tidyAtMs = 0;
  private afterBatchId = '';

  constructor(private readonly deps: RetentionDeps) {}

  /** Works for about `budgetMs`, and returns how many rows it deleted, not counting attempts. */
  async run(budgetMs: number): Promise<number> {
    const endsAt = performance.now() + budgetMs;
    await this.followPolicies();
    const nowMs = this.deps.clock.now();
    await this.recordLifetimes(nowMs);
    let deleted = nowMs >= this.tidyAtMs ? await this.tidy(nowMs) : 0;
    if (!(await isAnythingDue(this.deps.hot, new Date(nowMs)))) return deleted;

    // A step that found work goes to the back, for another turn.
    const roundRobin = new Set<Step>(LOG_STEPS);
    for (const step of roundRobin) {
      roundRobin.delete(step);
      const outcome = await this.inPass(step, nowMs);
      deleted += outcome.deleted;
      if (outcome.hadWork && performance.now() < endsAt) roundRobin.add(step);
    }
    return deleted;
  }

  private async followPolicies(): Promise<void> {
    const { policies, hot } = this.deps;
    await policies.refresh();
    const { snapshot } = policies;
    if (snapshot === this.snapshot) return;
    const { catalog, defaultName } = snapshot;
    await reportProblems(this.deps);
    const keeping = JSON.stringify([
      defaultName,
      catalog.all().map(({ name, definition }) => [name, definition.retention]),
    ]);
    if (keeping !== this.keeping) {
      await hot.transaction(async (session) => {
        await lockRetention(session);
        await wakeSweeps(session);
      });
      this.adoptAtMs = 0;
    }
    [this.snapshot, this.keeping] = [snapshot, keeping];
  }

  /** Looks at every owner when the policies have changed, and daily, to remind the operator of what is unconfirmed. */
  private async recordLifetimes(nowMs: number): Promise<void> {
    await this.deps.policies.recordNewOwners();
    if (nowMs < this.adoptAtMs) return;
    await adoptRetention(this.deps);
    this.adoptAtMs = nowMs + DAY_MS;
  }

  private inPass(step: Step, nowMs: number): Promise<{ hadWork: boolean; deleted: number }> {
    return this.deps.hot.transaction(async (session) => {
      await lockRetention(session);
      const pass = new RetentionPass(session, await this.deps.policies.hold(session, 'shared'), nowMs);
      const hadWork = await step(pass);
      await reportModuleFaults(this.deps, session, pass.faults);
      return { hadWork, deleted: pass.deleted };
    });
  }

  /** The tables that no policy governs. */
  private async tidy(nowMs: number): Promise<number> {
    const { hot } = this.deps;
    const counts = [
      await deleteOld(hot, 'notice', idBoundary('ntc', nowMs - NOTICE_KEEP_MS), ROWS_AT_ONCE),
      await deleteOld(hot, 'audit_entry', idBoundary('aud', nowMs - AUDIT_KEEP_MS), ROWS_AT_ONCE),
      await deleteOld(hot, 'api_key', new Date(nowMs - EXPIRED_KEY_KEEP_MS), ROWS_AT_ONCE),
    ];
    this.afterBatchId = (await deleteEmptyBatches(hot, this.afterBatchId, ROWS_AT_ONCE)) ?? '';
    if (!counts.includes(ROWS_AT_ONCE)) this.tidyAtMs = nowMs + TIDY_EVERY_MS;
    return counts.reduce((sum, count) => sum + count);
  }
}
