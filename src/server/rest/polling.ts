import type { FastifyInstance } from 'fastify';
import { GraphQLBoolean, GraphQLInputObjectType, GraphQLInt, GraphQLString } from 'graphql';
import { MAX_PAGE_SIZE } from '../../base/pages.ts';
import {
  authenticatePoller,
  MAX_WAIT_SECONDS,
  poll,
  type PollAnswer,
  type PollingDeps,
  type PollRequest,
} from '../../features/polling/index.ts';
import { DateTime } from '../../schema/scalars.ts';
import { admissionOf } from '../admission.ts';
import { RawJson, sendStreamed } from '../json-stream.ts';
import { contextOf, REQUEST_CONTEXT } from '../keys.ts';
import { filterFrom, type QueryParameters } from '../query-filter.ts';

export const POLL_PATH = '/v1/poll';

export const POLL_PARAMETERS = new GraphQLInputObjectType({
  name: 'PollParameters',
  fields: {
    after: {
      type: GraphQLString,
      description:
        'The `cursor` of the last answer that you dealt with, which this acknowledges. Default: the last one given.',
    },
    since: { type: DateTime, description: 'In place of `after`: start over at this time.' },
    first: { type: GraphQLInt, description: `The most events, up to ${MAX_PAGE_SIZE}, which is the default.` },
    wait: { type: GraphQLInt, description: `Seconds to wait for an event, up to ${MAX_WAIT_SECONDS}. Default: 0.` },
    payloadAsText: { type: GraphQLBoolean, description: 'Gives each payload as a string that holds its JSON.' },
  },
});

function shown({ events, undecided, cursor, hasMore }: PollAnswer, payloadAsText = false): object {
  return {
    events: events.map(({ id, type, createdAt, messageId, orderingKey, channels, payload }) => ({
      id,
      type,
      createdAt,
      messageId,
      orderingKey,
      channels,
      payload: payloadAsText ? payload : new RawJson(payload),
    })),
    undecided: undecided.map(({ id, type, error }) => ({ id, type, error })),
    cursor,
    hasMore,
  };
}

export function servePolling(scope: FastifyInstance, deps: PollingDeps): void {
  const underWay = new Set<AbortController>();
  scope.addHook('preClose', async () => underWay.forEach((stop) => stop.abort()));

  scope.route<{ Querystring: QueryParameters }>({
    method: 'GET',
    url: POLL_PATH,
    exposeHeadRoute: false,
    async onRequest(request) {
      request.setDecorator(REQUEST_CONTEXT, await authenticatePoller(deps, request.headers.authorization));
    },
    async handler(request, reply) {
      const context = contextOf<PollingDeps>(request);
      // An empty cursor is none, so that a script's first call can be like its others.
      if (request.query.after === '') delete request.query.after;
      const given: PollRequest & { payloadAsText?: boolean } = filterFrom(
        request.query,
        POLL_PARAMETERS,
        'parameter of this route',
      );
      const stop = new AbortController();
      reply.raw.once('close', () => stop.abort());
      underWay.add(stop);
      const answer = await admissionOf(request)
        .run(false, () => poll(context, given, stop.signal))
        .finally(() => underWay.delete(stop));
      reply.type('application/json; charset=utf-8').header('cache-control', 'no-store');
      return sendStreamed(reply, answer && shown(answer, given.payloadAsText), context.quota.throttle);
    },
  });
}
