import type { Session } from '../../db/database.ts';
import type { Assignment } from '../../db/policies.ts';
import type { OwnerPolicy } from '../../db/retention/sweeps.ts';
import type { Edition } from '../../delivery/policy-edition.ts';
import { recordedMs } from '../../delivery/policy-lifetimes.ts';
import { keepFor, type Fault, type Policy, type RetentionScope } from '../../policies/index.ts';
import { keepFirstFaults } from '../../policies/simulation/timeline.ts';

export const ROWS_AT_ONCE = 2000;

/** One transaction of retention, during which no policy changes. */
export class Batch {
  readonly faults: Fault[] = [];
  deleted = 0;

  constructor(
    readonly session: Session,
    private readonly edition: Edition,
    readonly nowMs: number,
  ) {}

  policyOf(assignment: Assignment): Policy {
    return this.edition.assignedTo(assignment);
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
