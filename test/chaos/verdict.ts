import { until } from '../support/until.ts';
import type { Cluster } from './cluster.ts';
import type { Stream } from './streams.ts';

/** Whether every stream's events have had all the attempts that they are due. */
export function missingAtReceiver(streams: Stream[]): string[] {
  return streams.flatMap((stream) => {
    const wrong = stream.attempts
      .subarray(0, stream.acknowledged)
      .findIndex((bits, n) => bits !== 2 ** stream.attemptsDueFor(n) - 1);
    return wrong < 0
      ? []
      : `${stream.name} #${wrong}: the receiver got attempts ${stream.attempts[wrong].toString(2)} (binary), and ${stream.attemptsDueFor(wrong)} were due`;
  });
}

export async function waitUntilIdle({ sql }: Cluster, streams: Stream[]): Promise<string[]> {
  const unfinished = async () => Number((await sql('select count(*) from hookwright.due'))[0].count);
  await until(async () => missingAtReceiver(streams).length === 0 && (await unfinished()) === 0, 120_000).catch(
    () => {},
  );
  const left = await unfinished();
  return left === 0 ? [] : [`${left} deliveries were left unfinished`];
}

/**
 * Compares the log with what was acknowledged. Receivers answer by event and attempt number alone, so the log of each
 * event has exactly one right form, whatever went wrong on the way.
 */
export async function wrongInLog({ sql }: Cluster, streams: Stream[]): Promise<string[]> {
  const problems = [];
  for (const stream of streams) {
    const rows = await sql(
      `select e.idempotency_key::integer as n, concat_ws(' ', d.attempt_count,
         case when d.delivered_at is not null then 'delivered' end, case when d.failed_at is not null then 'failed' end,
         (select string_agg(number || ':' || response_status, ' ' order by number) from hookwright.attempt where delivery_id = d.id)
       ) as story
       from hookwright.event e left join hookwright.delivery d on d.event_id = e.id where e.tenant_id = $1 order by 1`,
      [stream.name],
    );
    if (rows.length !== stream.acknowledged)
      problems.push(`${stream.name}: ${stream.acknowledged} events were acknowledged, and the log has ${rows.length}`);
    const wrong = rows.find(({ n, story }, index) => n !== index || story !== storyDueFor(stream, n));
    if (wrong)
      problems.push(`${stream.name} #${wrong.n}: the log says "${wrong.story}", not "${storyDueFor(stream, wrong.n)}"`);
  }
  return problems;
}

function storyDueFor(stream: Stream, n: number) {
  const count = stream.attemptsDueFor(n);
  const attempts = Array.from({ length: count }, (_, i) => `${i + 1}:${i < stream.failuresOf(n) ? 500 : 200}`);
  return [count, count > stream.failuresOf(n) ? 'delivered' : 'failed', ...attempts].join(' ');
}
