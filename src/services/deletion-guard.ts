import { setImmediate } from 'node:timers/promises';
import { formatDuration } from '../base/duration.ts';
import { Refusal } from '../base/errors.ts';
import type { Session } from '../db/database.ts';
import type { Assignment } from '../db/policies.ts';
import { countRows, type Owners } from '../db/retention/count.ts';
import { keepFor, type Policy, type RetentionScope } from '../policies/index.ts';

const COUNT_UP_TO = 10_000;
const MOVES_IN_A_TURN = 500;

/** The rows of a webhook, or the events of a tenant, going from one policy to another. */
export interface Move extends Pick<Assignment, 'tenantId' | 'webhookId'> {
  from: Policy;
  to: Policy;
}

function counted(count: number, one: string, many: string): string {
  if (count > COUNT_UP_TO) return `more than ${COUNT_UP_TO} ${many}`;
  return `${count} ${count === 1 ? one : many}`;
}

/** Refuses moves that would make retention delete existing rows sooner. */
export async function refuseDeletion(session: Session, moves: Move[]): Promise<void> {
  const owners: Owners = { delivered: [], failed: [], events: [] };
  let shortest = { fromMs: Infinity, toMs: Infinity };
  for (const [index, { tenantId, webhookId, from, to }] of moves.entries()) {
    if ((index + 1) % MOVES_IN_A_TURN === 0) await setImmediate();
    if (from.retention === to.retention) continue;
    const compare = (status: RetentionScope['status'], shortened: string[]): void => {
      const keptMs = (policy: Policy): number => keepFor(policy, { tenantId, webhookId, status }).keepMs ?? Infinity;
      const [fromMs, toMs] = [keptMs(from), keptMs(to)];
      if (toMs >= fromMs) return;
      shortened.push(webhookId ?? tenantId);
      if (toMs < shortest.toMs) shortest = { fromMs, toMs };
    };
    if (webhookId === null) compare(null, owners.events);
    else {
      compare('DELIVERED', owners.delivered);
      compare('FAILED', owners.failed);
    }
  }
  if (shortest.toMs === Infinity) return;
  const { deliveries, events } = await countRows(session, owners, COUNT_UP_TO + 1);
  if (deliveries + events === 0) return;

  const rows = `${counted(deliveries, 'delivery', 'deliveries')} and ${counted(events, 'event', 'events')}`;
  const before = shortest.fromMs === Infinity ? 'never' : formatDuration(shortest.fromMs);
  throw new Refusal(
    'CONFLICT',
    `confirmDeletion: retention would delete ${rows} sooner (after ${formatDuration(shortest.toMs)} instead of ${before}). ` +
      'If you mean that, repeat the change with confirmDeletion: true.',
  );
}
