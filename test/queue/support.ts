import { beforeAll, expect } from '@jest/globals';
import { parseDuration } from '../../src/base/duration.ts';
import { releaseScheduled } from '../../src/queue/release.ts';
import type { Received } from '../support/receiver.ts';
import { useService } from '../support/service.ts';
import { eventually, until } from '../support/until.ts';

export const ms = parseDuration;

/** The real service on a clock that moves only when the test says so, which makes every logged time exact. */
export function useStillService(...args: Parameters<typeof useService>) {
  const service = useService(...args);
  beforeAll(() => {
    let nowMs = service.deps.clock.now();
    service.deps.clock.now = () => nowMs;
    service.advance = async (by) => {
      nowMs += typeof by === 'string' ? ms(by) : Math.max(0, by);
      await releaseScheduled(service.deps, 10_000);
    };
    service.advanceTo = (time) => service.advance(new Date(time).getTime() - nowMs);
  });
  return service;
}

/** Waits until none of the webhook's deliveries is due or in flight, and returns them all, oldest first. */
export async function settled({ api, deps }, { id }, fields?) {
  const due = `select from due where webhook_id = $1 and coalesce(at <= $2, true)
    and (select disabled_at is null from webhook where id = $1) limit 1`;
  await until(async () => (await deps.db.query(due, [id, new Date(deps.clock.now())])).length === 0);
  return api.deliveries({ webhookId: id }, fields);
}

/** Waits until the webhook has exactly this many deliveries with the status. */
export function reaches({ api }, { id }, status, count = 1) {
  return eventually(async () =>
    expect(await api.deliveries({ webhookId: id, status: [status] }, 'id')).toHaveLength(count),
  );
}

/** Takes a new event all the way to another receiver, so that whatever else could have been sent has had its turn. */
export async function letSenderRun(service) {
  const other = await service.hook();
  await service.api.publish(other.tenantId);
  await reaches(service, other, 'DELIVERED');
}

/** The notices that policies raised for the webhook, oldest first, as kind and time since `startMs`. */
export async function noticesOf({ api }, { id }, startMs) {
  const { nodes } = await api.call(`{ notices(filter: { webhookId: "${id}" }) { nodes { kind createdAt } } }`);
  return nodes
    .filter(({ kind }) => ['FAILING', 'DISABLED', 'RECOVERED'].includes(kind))
    .map(({ kind, createdAt }) => [kind, Date.parse(createdAt) - startMs])
    .reverse();
}

export const withHeaders = (status, headers) => (_, response) => void response.writeHead(status, headers).end();

/** The `n` of each event in a request, as `publishMany` numbers them. */
export const numbersIn = ({ body }: Received) => [JSON.parse(body)].flat().map(({ data }) => data.n);

export const range = (length, from = 0) => Array.from({ length }, (_, i) => from + i);
