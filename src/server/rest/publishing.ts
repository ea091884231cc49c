import type { IncomingHttpHeaders } from 'node:http';
import { badInput, Refusal } from '../../base/errors.ts';
import { checkKey } from '../../base/text.ts';
import { inSlices } from '../../base/time-slices.ts';
import { publish, publishBatch } from '../../features/events/index.ts';
import type { Published } from '../../queue/index.ts';
import type { Context } from '../../resolvers/context.ts';
import type { PublishInput } from '../../schema/events.ts';
import { BODY, decode } from '../admission.ts';
import { RequestTooLarge } from '../json-limits.ts';
import { variablesFrom, type QueryParameters } from '../query-filter.ts';
import { namingLine, readBatch } from './batch.ts';
import { readCloudEvent } from './cloud-events.ts';
import { BATCH_PARAMETERS, EVENT_PARAMETERS, inputInHeaders } from './publish-input.ts';

/* These two routes carry most of the traffic, so they call the use cases without executing any GraphQL. */

export interface PublishRequest {
  headers: IncomingHttpHeaders;
  query: QueryParameters;
  body: Buffer;
}

interface Receipt {
  id: string;
  deliveryCount: number;
  duplicate: boolean;
}

function receiptOf({ event, deliveryCount, duplicate }: Published): Receipt {
  return { id: event.id, deliveryCount, duplicate };
}

/** Every limit on what is published is one of size, for which 429 would invite the caller to send the same again. */
export function asTooLarge(error: unknown): never {
  const isLimit = error instanceof Refusal && error.code === 'LIMIT_EXCEEDED';
  throw isLimit ? new RequestTooLarge(error.code, error.message) : error;
}

export async function publishEvent(context: Context, { headers, query, body }: PublishRequest): Promise<Receipt> {
  const input: Partial<PublishInput> = Object.assign(
    inputInHeaders(headers),
    readCloudEvent(headers, body, context.deps.limits) ?? { payload: decode(BODY, body) },
    variablesFrom(query, EVENT_PARAMETERS),
  );
  if (input.type === undefined) throw badInput('type', 'is missing. Add it to the URL, as in ?type=invoice.paid.');
  return receiptOf(await publish(context, input as PublishInput));
}

export async function publishLines(context: Context, request: PublishRequest): Promise<{ events: Receipt[] }> {
  const { caller, deps } = context;
  const shared = { ...inputInHeaders(request.headers), ...variablesFrom(request.query, BATCH_PARAMETERS) };
  if (shared.idempotencyKey != null) checkKey('idempotencyKey', shared.idempotencyKey);
  const batch = await inSlices(caller.tenantId ?? caller.id, readBatch(request.body, shared, deps.limits));
  try {
    return { events: (await publishBatch(context, batch.inputs)).map(receiptOf) };
  } catch (error) {
    throw namingLine(error, batch);
  }
}
