import { Any, type FindOptionsWhere } from 'typeorm';
import type { ApiDeps } from '../../api/index.ts';
import { byId, distinct } from '../../base/collections.ts';
import { readPayloadsWithin } from '../../db/payloads.ts';
import type { Attempt, AttemptFields } from '../../entities/attempt.ts';
import { Delivery } from '../../entities/delivery.ts';
import { Event } from '../../entities/event.ts';
import { bodyOf, headersOf, identityOf, readTemplates } from '../../queue/index.ts';
import { readBatchEventIds } from './sql/batches.ts';

async function deliveriesOf({ db }: ApiDeps, attempts: readonly Attempt[]): Promise<Map<string, Delivery>> {
  return byId(await db.orm.findBy(Delivery, { id: Any(distinct(attempts.map(({ deliveryId }) => deliveryId))) }));
}

/** The headers that an attempt was sent with, credentials masked. A halt has none. */
export function headersOfAttempt(
  { deliveryId, batchId, cycle, number, format, isHalt, requestHeaders }: AttemptFields,
  { eventId, eventType }: Pick<Delivery, 'eventId' | 'eventType'>,
): Record<string, string> {
  if (isHalt) return requestHeaders;
  const derived = headersOf(identityOf({ deliveryId, eventId, eventType, batchId, cycle }, number, format));
  return Object.assign(derived, requestHeaders);
}

export async function requestHeadersOf(deps: ApiDeps, attempts: readonly Attempt[]): Promise<Record<string, string>[]> {
  const deliveries = await deliveriesOf(deps, attempts);
  return attempts.map((attempt) => {
    const delivery = deliveries.get(attempt.deliveryId);
    return delivery ? headersOfAttempt(attempt, delivery) : attempt.requestHeaders;
  });
}

interface PayloadReader {
  /** The events that this reader may see. A batch can hold others. */
  granted: FindOptionsWhere<Event>;
  /** Is told the payloads' size first, and rejects if that is too much to load. */
  reserve(bytes: number): Promise<void>;
  /** Gives a payload as this reader may see it. */
  show(type: string, payload: string): string;
}

/** The body that each attempt was sent with. Null for a halt, and if an event of its batch is removed or withheld. */
export async function requestBodiesOf(
  deps: ApiDeps,
  attempts: readonly Attempt[],
  { granted, reserve, show }: PayloadReader,
): Promise<(string | null)[]> {
  const deliveries = await deliveriesOf(deps, attempts);
  const batches = byId(
    await readBatchEventIds(
      deps.db,
      attempts.map(({ batchId }) => batchId),
    ),
  );
  const eventIds = attempts.map(({ batchId, deliveryId }) =>
    batchId ? (batches.get(batchId)?.eventIds ?? ['']) : [deliveries.get(deliveryId)?.eventId ?? ''],
  );
  const ids = distinct(eventIds.flat());
  const messageIds = byId(
    await deps.db.orm.find(Event, { select: { id: true, messageId: true }, where: { id: Any(ids), ...granted } }),
  );
  const events = byId(await readPayloadsWithin(deps.db, 'event', [...messageIds.keys()], reserve));
  const templates = byId(
    await readTemplates(deps.db, distinct(attempts.flatMap(({ templateId }) => templateId ?? []))),
  );
  return Promise.all(
    attempts.map(async ({ format, templateId, tenantId }, index) => {
      const sent = eventIds[index]!.map((id) => events.get(id));
      const template = templateId === null ? null : templates.get(templateId);
      if (!format || template === undefined || !sent.every((event) => event !== undefined)) return null;
      const contents = sent.map(({ id, type, payload }) => ({
        eventId: id,
        messageId: messageIds.get(id)?.messageId ?? null,
        eventType: type,
        payload: show(type, payload),
      }));
      return (await bodyOf({ format, template }, tenantId, contents)).body;
    }),
  );
}
