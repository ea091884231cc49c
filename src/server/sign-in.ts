import { parseCookie, stringifySetCookie, type SerializeOptions } from 'cookie';
import type { FastifyInstance } from 'fastify';
import { badInput } from '../base/errors.ts';
import type { Config } from '../config/index.ts';
import { endOutdatedSessions, endSession, requireOwnOrigin, SESSION_COOKIE } from '../features/keys/index.ts';
import { beginSignIn, finishSignIn, Provider, SIGN_IN_WITHIN_MS, type SignInDeps } from '../features/sign-in/index.ts';
import type { Deps } from './deps.ts';
import { contextOf, requireKey } from './keys.ts';

const PENDING_COOKIE = 'hookwright_sign_in';
/** It is kept in a cookie, and browsers drop one of more than 4 KB. */
const MAX_RETURN_CHARS = 2000;

/** The page of the dashboard to come back to. It is put after `publicUrl`, so it cannot lead to another site. */
function checkReturnTo(given: unknown = '/'): string {
  if (typeof given !== 'string' || !given.startsWith('/')) {
    throw badInput('returnTo', 'is not a path. Give one such as /webhooks.');
  }
  const { pathname, search } = new URL(`http://host${given}`);
  return JSON.stringify(pathname + search).length > MAX_RETURN_CHARS ? '/' : pathname + search;
}

function serveFlow(app: FastifyInstance, deps: SignInDeps): void {
  function cookie(name: string, value: string, lifeMs: number, sameSite: SerializeOptions['sameSite']): string {
    const { protocol, pathname: path } = new URL(deps.publicUrl!);
    const maxAge = Math.ceil(lifeMs / 1000);
    return stringifySetCookie(name, value, { httpOnly: true, secure: protocol === 'https:', path, sameSite, maxAge });
  }

  app.post<{ Querystring: { returnTo?: unknown } }>('/auth/sign-in', async (request, reply) => {
    requireOwnOrigin(deps, request.headers);
    const { sealed, ...begun } = await beginSignIn(deps, checkReturnTo(request.query.returnTo));
    // Lax, because the browser must send it when it comes back from the provider's site.
    return reply.header('set-cookie', cookie(PENDING_COOKIE, sealed, SIGN_IN_WITHIN_MS, 'lax')).send(begun);
  });

  app.get('/auth/callback', { exposeHeadRoute: false }, async (request, reply) => {
    const sealed = parseCookie(request.headers.cookie ?? '')[PENDING_COOKIE];
    const outcome = await finishSignIn(deps, sealed, new URL(request.url, 'http://host').searchParams);
    const page = deps.publicUrl + outcome.returnTo;
    if ('failure' in outcome) return reply.redirect(`${page}#sign-in=${outcome.failure}`, 303);
    const session = cookie(SESSION_COOKIE, outcome.secret, deps.signIn.sessionLifetime, 'strict');
    return reply.header('set-cookie', [session, cookie(PENDING_COOKIE, '', 0, 'lax')]).redirect(page, 303);
  });

  app.post('/auth/sign-out', { onRequest: requireKey(deps) }, async (request, reply) => {
    await endSession(contextOf(request));
    return reply
      .header('set-cookie', cookie(SESSION_COOKIE, '', 0, 'strict'))
      .code(204)
      .send();
  });
}

/** The routes under `/auth`. Without the setting `signIn` there is only the one that says so. */
export async function serveSignIn(app: FastifyInstance, deps: Deps, { signIn }: Config): Promise<void> {
  await endOutdatedSessions(deps);
  await app.register(async (scope) => {
    scope.addHook('onRequest', async (_request, reply) => void reply.header('cache-control', 'no-store'));
    scope.get('/auth/provider', async () => ({ name: signIn?.providerName ?? null }));
    if (!signIn) return;
    // Not a copy, since `publicUrl` may be set only once the server listens.
    serveFlow(scope, Object.assign(Object.create(deps) as Deps, { signIn, provider: await Provider.load(signIn) }));
  });
}
