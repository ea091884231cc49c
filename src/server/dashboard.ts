import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import files from '@fastify/static';
import escapeHtml from 'escape-html';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { codeOf } from '../base/errors.ts';
import type { PortalPage } from '../base/portal.ts';
import type { Config } from '../config/index.ts';
import { brandOf, brandOrigins } from '../features/portal/index.ts';

/** The same place whether this file runs from src or from dist. */
const BUILT_FOLDER = join(import.meta.dirname, '../../dist/dashboard');
const NOT_BUILT = 'The dashboard has not been built. Run "npm run build" in the checkout, then reload this page.\n';

/** The nonce is for the style sheets that the component library and the editor make as they run. */
function securityPolicy(nonce: string, portal?: PortalPage): string {
  const { img, font } = brandOrigins(portal ?? {});
  return [
    `default-src 'none'`,
    `script-src 'self'`,
    `style-src 'self' 'nonce-${nonce}'`,
    [`img-src 'self' data:`, ...img].join(' '),
    `font-src ${font.join(' ') || `'none'`}`,
    `connect-src 'self'`,
    `base-uri 'self'`,
    `form-action 'none'`,
    `frame-ancestors ${portal?.embedOrigins.join(' ') || `'none'`}`,
  ].join('; ');
}

async function readPage(folder: string): Promise<string | null> {
  try {
    return await readFile(join(folder, 'index.html'), 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    throw error;
  }
}

/** Serves the dashboard at `/` and the portal at `/portal`. Both are one app, which reads its page from the URL. */
export async function serveDashboard(
  app: FastifyInstance,
  config: Pick<Config, 'embedOrigins' | 'portal'>,
  folder = BUILT_FOLDER,
): Promise<void> {
  const portalPage: PortalPage = { ...brandOf(config.portal), embedOrigins: config.embedOrigins };

  async function sendPage(request: FastifyRequest, reply: FastifyReply, portal?: PortalPage): Promise<string> {
    const nonce = randomBytes(16).toString('base64');
    reply.headers({
      'content-security-policy': securityPolicy(nonce, portal),
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'no-referrer',
      'cache-control': 'no-store',
    });
    const page = await readPage(folder);
    if (page === null) {
      reply.code(503);
      return NOT_BUILT;
    }
    // Relative, so that the app also works behind a proxy that gives it a path of its own.
    const depth = request.url.split('?')[0]!.split('/').length - 2;
    reply.type('text/html; charset=utf-8');
    return page
      .replace('<base href="/"', `<base href="./${'../'.repeat(depth)}"`)
      .replaceAll('STYLE_NONCE', nonce)
      .replace('<meta name="portal"', (tag) =>
        portal ? `${tag} content="${escapeHtml(JSON.stringify(portal))}"` : tag,
      );
  }

  // The names of these files change with their content.
  await app.register(files, {
    root: join(folder, 'assets'),
    prefix: '/assets/',
    immutable: true,
    maxAge: '1y',
    preCompressed: true,
  });
  // Only the portal may be framed, and it never uses a sign-in that the browser has kept.
  for (const path of ['/portal', '/portal/*']) {
    app.get(path, (request, reply) => sendPage(request, reply, portalPage));
  }
  for (const path of ['/', '/webhooks/:id', '/deliveries/:id']) {
    app.get(path, (request, reply) => sendPage(request, reply));
  }
  // The app's other pages are for browsers alone: a program that mistypes a route must get a 404.
  app.get('/*', (request, reply) =>
    request.headers.accept?.includes('text/html') ? sendPage(request, reply) : reply.callNotFound(),
  );
}
