import type { Session } from '../../db/database.ts';
import { keepFor, type ModuleFault, type Policy, type RetentionScope } from '../../policies/index.ts';
import { keepFirstFaults } from '../../policies/simulation/timeline.ts';
import { recordedMs, type Assignment, type OwnerPolicy, type PolicySnapshot } from '../policy-store/index.ts';

export const ROWS_AT_ONCE = 2000;

/** One transaction of retention, during which no policy changes. */
export class RetentionTransaction {
  readonly faults: ModuleFault[] = [];
  deleted = 0;

  constructor(
    readonly session: Session,
    private readonly snapshot: PolicySnapshot,
    readonly nowMs: number,
  ) {}

  policyOf(assignment: Assignment): Policy {
    return this.snapshot.assignedTo(assignment);
  }

  /** Infinity is forever. A null status asks about the tenant's events. */
  keepMs(owner: OwnerPolicy, status: RetentionScope['status']): number {
    const scope = status ? owner : { ...owner, webhookId: null, webhookPolicy: null };
    const { tenantId, webhookId } = scope;
    const { keepMs, faults } = keepFor(this.policyOf(scope), { tenantId, webhookId, status });
    keepFirstFaults(this.faults, faults);
    return Math.max(keepMs ?? Infinity, recordedMs(owner, status));
  }
}
