import { idBoundary } from '../../base/ids.ts';
import { deleteEmptyBatches } from '../../db/retention/deliveries.ts';
import { deleteOld } from '../../db/retention/rows.ts';
import { isAnythingDue, lockRetention, wakeSweeps } from '../../db/retention/sweeps.ts';
import type { Core } from '../../delivery/index.ts';
import { reportFaults } from '../../delivery/notices.ts';
import type { Edition } from '../../delivery/policy-edition.ts';
import { Batch, ROWS_AT_ONCE } from './batch.ts';
import { LOG_STEPS } from './log.ts';
import { reportProblems } from './problems.ts';
import { DAY_MS } from './sweep.ts';
import { adoptRetention } from './unconfirmed.ts';

const NOTICE_KEEP_MS = 90 * DAY_MS;
const AUDIT_KEEP_MS = 365 * DAY_MS;
const EXPIRED_KEY_KEEP_MS = 90 * DAY_MS;
const TIDY_EVERY_MS = 60_000;

type Step = (batch: Batch) => Promise<boolean>;

/** Deletes what has been kept for long enough, in short transactions. */
export class Retention {
  private edition?: Edition;
  /** What the policies kept when the sweeps were last woken. A new process wakes them too, for its config's sake. */
  private keeping?: string;
  private adoptAtMs = 0;
  private tidyAtMs = 0;
  private afterBatchId = '';

  constructor(private readonly core: Core) {}

  /** Works for about `budgetMs`, and returns how many rows it deleted, not counting attempts. */
  async run(budgetMs: number): Promise<number> {
    const endsAt = performance.now() + budgetMs;
    await this.followPolicies();
    const nowMs = this.core.clock.now();
    await this.recordLifetimes(nowMs);
    let deleted = nowMs >= this.tidyAtMs ? await this.tidy(nowMs) : 0;
    if (!(await isAnythingDue(this.core.hot, new Date(nowMs)))) return deleted;

    // A step that found work goes to the back, for another turn.
    const turns = new Set<Step>(LOG_STEPS);
    for (const step of turns) {
      turns.delete(step);
      const outcome = await this.inBatch(step, nowMs);
      deleted += outcome.deleted;
      if (outcome.hadWork && performance.now() < endsAt) turns.add(step);
    }
    return deleted;
  }

  private async followPolicies(): Promise<void> {
    const { policies, hot } = this.core;
    await policies.refresh();
    const { edition } = policies;
    if (edition === this.edition) return;
    const { catalog, defaultName } = edition;
    await reportProblems(this.core);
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
    [this.edition, this.keeping] = [edition, keeping];
  }

  /** Looks at every owner when the policies have changed, and daily, to remind the operator of what is unconfirmed. */
  private async recordLifetimes(nowMs: number): Promise<void> {
    await this.core.policies.recordNewOwners();
    if (nowMs < this.adoptAtMs) return;
    await adoptRetention(this.core);
    this.adoptAtMs = nowMs + DAY_MS;
  }

  private inBatch(step: Step, nowMs: number): Promise<{ hadWork: boolean; deleted: number }> {
    return this.core.hot.transaction(async (session) => {
      await lockRetention(session);
      const batch = new Batch(session, await this.core.policies.hold(session, 'shared'), nowMs);
      const hadWork = await step(batch);
      await reportFaults(this.core, session, batch.faults);
      return { hadWork, deleted: batch.deleted };
    });
  }

  /** The tables that no policy governs. */
  private async tidy(nowMs: number): Promise<number> {
    const { hot } = this.core;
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
