import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { assertInputObjectType } from 'graphql';
import type { Logger } from 'pino';
import type { Throttle } from '../api/index.ts';
import { badInput, Refusal } from '../base/errors.ts';
import { EXPORTS, FORMATS, type Format } from '../features/export/index.ts';
import type { KeyDeps } from '../features/keys/index.ts';
import { requireSection, type PortalDeps } from '../features/portal/index.ts';
import { schema } from '../resolvers/index.ts';
import { contextOf, requireKey } from './keys.ts';
import { filterFrom, type QueryParameters } from './query-filter.ts';

/** In one process, for each tenant that has keys of its own, and for all other keys together. */
const MOST_OPEN = 8;
const STALLED_AFTER_MS = 300_000;

const FILTERS = { deliveries: 'DeliveryFilter', events: 'EventFilter', attempts: 'AttemptFilter' };
const SECTIONS = { deliveries: 'DELIVERIES', events: 'EVENTS', attempts: 'DELIVERIES' } as const;

function formatOf(given: string | string[]): keyof typeof FORMATS {
  const name = String(given).trim().toLowerCase();
  if (Object.hasOwn(FORMATS, name)) return name as keyof typeof FORMATS;
  throw badInput('format', `is "${String(given)}". Give json, jsonl or csv.`);
}

/** Holds back each portion's last brace or quote until the next, so that an export that breaks off never parses. */
async function* textOf(portions: AsyncIterable<object[]>, format: Format, throttle: Throttle): AsyncGenerator<string> {
  let held = '';
  for await (const records of portions) {
    if (records.length === 0) continue;
    await throttle.wait();
    const text = format.rows(records);
    yield `${held ? held + format.between : format.start}${text.slice(0, -1)}`;
    held = text.slice(-1);
  }
  yield held ? held + format.end : format.empty;
}

async function* resumed(first: string, rest: AsyncIterable<string>, log: Logger): AsyncGenerator<string> {
  try {
    yield first;
    yield* rest;
  } catch (error) {
    log.warn({ err: error }, 'An export was broken off');
    throw error;
  }
}

export async function serveExport(app: FastifyInstance, deps: KeyDeps & PortalDeps): Promise<void> {
  const open = new Map<FastifyReply, string | null>();
  // A slow reader must not keep the process from stopping.
  app.addHook('preClose', async () => open.forEach((_, reply) => reply.raw.destroy()));

  function admit(reply: FastifyReply, tenantId: string | null): void {
    if ([...open.values()].filter((other) => other === tenantId).length >= MOST_OPEN) {
      throw new Refusal('LIMIT_EXCEEDED', `${MOST_OPEN} exports are already under way. Wait for one to end.`);
    }
    if (reply.raw.closed) return;
    open.set(reply, tenantId);
    reply.raw.once('close', () => open.delete(reply)).setTimeout(STALLED_AFTER_MS, () => reply.raw.destroy());
  }

  const options = { onRequest: requireKey(deps, 'WEBHOOKS_READ'), exposeHeadRoute: false };
  for (const log of Object.keys(EXPORTS) as (keyof typeof EXPORTS)[]) {
    const filterType = assertInputObjectType(schema.getType(FILTERS[log]));
    app.get<{ Querystring: QueryParameters }>(`/export/${log}`, options, async (request, reply) => {
      const context = contextOf<typeof deps>(request);
      requireSection(context, SECTIONS[log]);
      const { format: given = 'json', ...query } = request.query;
      const name = formatOf(given);
      const format = FORMATS[name](log);
      const filter = filterFrom(query, filterType);
      admit(reply, context.caller.tenantId);

      const text = textOf(EXPORTS[log](context, filter), format, context.quota.throttle);
      // Until the first piece is read, a failure can still have its own status.
      const first = (await text.next()).value as string;
      return reply
        .type(`${format.contentType}; charset=utf-8`)
        .header('content-disposition', `attachment; filename="${log}.${name}"`)
        .header('cache-control', 'no-store')
        .header('x-content-type-options', 'nosniff')
        .send(Readable.from(resumed(first, text, deps.log), { objectMode: false }));
    });
  }
}
