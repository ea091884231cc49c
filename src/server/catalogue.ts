import { createHash } from 'node:crypto';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Config } from '../config/index.ts';
import { brandOf, brandOrigins } from '../features/portal/index.ts';
import {
  PublicCatalogue,
  styleOf,
  type PublicCatalogueDeps,
  type Published,
} from '../features/public-catalogue/index.ts';

const HTML = 'text/html; charset=utf-8';

/** Serves the public catalogue, which needs no key. Its pages have no script. */
export function serveCatalogue(
  app: FastifyInstance,
  deps: PublicCatalogueDeps,
  { portal, embedOrigins }: Pick<Config, 'portal' | 'embedOrigins'>,
): void {
  const brand = brandOf(portal);
  const style = styleOf(brand);
  const catalogue = new PublicCatalogue(deps, { brand, style });
  const { img, font } = brandOrigins(brand);
  const headers = {
    'content-security-policy': [
      `default-src 'none'`,
      `style-src 'sha256-${createHash('sha256').update(style).digest('base64')}'`,
      ['img-src data:', ...img].join(' '),
      `font-src ${font.join(' ') || `'none'`}`,
      `base-uri 'none'`,
      `form-action 'none'`,
      `frame-ancestors ${embedOrigins.join(' ') || `'none'`}`,
    ].join('; '),
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'no-referrer',
    // A cache must ask each time, since a type may have been restricted.
    'cache-control': 'no-cache',
  };

  function send(reply: FastifyReply, type: string, { body, etag }: Published): FastifyReply {
    reply.headers({ ...headers, etag });
    return reply.request.headers['if-none-match']?.includes(etag)
      ? reply.code(304).send()
      : reply.type(type).send(body);
  }

  app.get<{ Querystring: { type?: string | string[] } }>('/catalogue', async ({ query: { type } }, reply) => {
    const page = await (type === undefined ? catalogue.index() : catalogue.page(String(type)));
    return page ? send(reply, HTML, page) : reply.code(404).headers(headers).type(HTML).send(catalogue.missingPage);
  });
  // Otherwise the dashboard's sign-in would answer.
  app.get('/catalogue/', (_request, reply) => reply.redirect('../catalogue'));
  app.get('/catalogue/openapi.json', async (_request, reply) =>
    send(
      reply.header('access-control-allow-origin', '*'),
      'application/json; charset=utf-8',
      await catalogue.openApi(),
    ),
  );
}
