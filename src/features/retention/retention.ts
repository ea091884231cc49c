import { idBoundary } from '../../base/ids.ts';
import { roundRobin } from '../../base/round-robin.ts';
import { reportModuleFaults } from '../../queue/index.ts';
import type { PolicySnapshot } from '../policy-store/index.ts';
import type { RetentionDeps } from './deps.ts';
import { EXPIRY_STEPS } from './expire.ts';
import { reportProblems } from './policy-problems.ts';
import { deleteEmptyBatches } from './sql/deliveries.ts';
import { deleteOld } from './sql/rows.ts';
import { isAnythingDue, lockRetention, wakeSweeps } from './sql/sweeps.ts';
import { DAY_MS } from './sweep.ts';
import { RetentionTransaction, ROWS_AT_ONCE } from './transaction.ts';
import { adoptRetention } from './unconfirmed.ts';

const NOTICE_KEEP_MS = 90 * DAY_MS;
const AUDIT_KEEP_MS = 365 * DAY_MS;
const EXPIRED_KEY_KEEP_MS = 90 * DAY_MS;
const FIXED_AGE_EVERY_MS = 60_000;

type Step = (transaction: RetentionTransaction) => Promise<boolean>;

/** Deletes what has been kept for long enough, in short transactions. */
export class Retention {
  private snapshot?: PolicySnapshot;
  /**
   * The policies' retention settings, as JSON, when all sweeps were last made due. It starts unset, since a new process
   * may have another config file.
   */
  private retentionKey?: string;
  private adoptAtMs = 0;
  private fixedAgeAtMs = 0;
  private afterBatchId = '';

  constructor(private readonly deps: RetentionDeps) {}

  /** Works for about `budgetMs`, and returns how many rows it deleted, not counting attempts. */
  async run(budgetMs: number): Promise<number> {
    const endsAt = performance.now() + budgetMs;
    await this.followPolicies();
    const nowMs = this.deps.clock.now();
    await this.recordLifetimes(nowMs);
    let deleted = nowMs >= this.fixedAgeAtMs ? await this.deleteFixedAge(nowMs) : 0;
    if (!(await isAnythingDue(this.deps.hot, new Date(nowMs)))) return deleted;

    await roundRobin(EXPIRY_STEPS, endsAt, async (step) => {
      const outcome = await this.inTransaction(step, nowMs);
      deleted += outcome.deleted;
      return outcome.hadWork;
    });
    return deleted;
  }

  private async followPolicies(): Promise<void> {
    const { policies, hot } = this.deps;
    await policies.refresh();
    const { snapshot } = policies;
    if (snapshot === this.snapshot) return;
    const { catalog, defaultName } = snapshot;
    await reportProblems(this.deps);
    const retentionKey = JSON.stringify([
      defaultName,
      catalog.all().map(({ name, definition }) => [name, definition.retention]),
    ]);
    if (retentionKey !== this.retentionKey) {
      await hot.transaction(async (session) => {
        await lockRetention(session);
        await wakeSweeps(session);
      });
      this.adoptAtMs = 0;
    }
    [this.snapshot, this.retentionKey] = [snapshot, retentionKey];
  }

  /** Looks at every owner when the policies have changed, and daily, to remind the operator of what is unconfirmed. */
  private async recordLifetimes(nowMs: number): Promise<void> {
    await this.deps.policies.recordNewOwners();
    if (nowMs < this.adoptAtMs) return;
    await adoptRetention(this.deps);
    this.adoptAtMs = nowMs + DAY_MS;
  }

  private inTransaction(step: Step, nowMs: number): Promise<{ hadWork: boolean; deleted: number }> {
    return this.deps.hot.transaction(async (session) => {
      await lockRetention(session);
      const transaction = new RetentionTransaction(session, await this.deps.policies.hold(session, 'shared'), nowMs);
      const hadWork = await step(transaction);
      await reportModuleFaults(this.deps, session, transaction.faults);
      return { hadWork, deleted: transaction.deleted };
    });
  }

  /** Deletes the rows whose lifetime no policy sets: old notices, audit entries and keys, and empty batches. */
  private async deleteFixedAge(nowMs: number): Promise<number> {
    const { hot } = this.deps;
    const counts = [
      await deleteOld(hot, 'notice', idBoundary('ntc', nowMs - NOTICE_KEEP_MS), ROWS_AT_ONCE),
      await deleteOld(hot, 'audit_entry', idBoundary('aud', nowMs - AUDIT_KEEP_MS), ROWS_AT_ONCE),
      await deleteOld(hot, 'api_key', new Date(nowMs - EXPIRED_KEY_KEEP_MS), ROWS_AT_ONCE),
    ];
    this.afterBatchId = (await deleteEmptyBatches(hot, this.afterBatchId, ROWS_AT_ONCE)) ?? '';
    if (!counts.includes(ROWS_AT_ONCE)) this.fixedAgeAtMs = nowMs + FIXED_AGE_EVERY_MS;
    return counts.reduce((sum, count) => sum + count);
  }
}
