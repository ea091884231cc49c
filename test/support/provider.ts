import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll } from '@jest/globals';
import Provider from 'oidc-provider';
import type { ConfigFile } from '../../src/config/define.ts';
import { freePort } from './ports.ts';

const CLIENT = { clientId: 'hookwright', clientSecret: 'the-secret-of-the-test-client' };

const ACCOUNTS: Record<string, object> = {
  ada: { name: 'Ada Lovelace', email: 'Ada@example.com', email_verified: true, groups: ['staff', 'platform'] },
  bob: { email: 'bob@example.com', email_verified: true, groups: ['support'] },
  lead: { email: 'lead@example.com', email_verified: true },
  unverified: { email: 'lead@example.com', email_verified: false },
  'unverified-support': { email: 'ada@example.com', groups: ['support'] },
  stranger: { email: 'stranger@example.com', email_verified: true, groups: ['staff'] },
};

// The provider's own pages for development load a font from another host.
const LOGIN_PAGE = `<!doctype html><title>Provider</title>
  <form method="post"><label>Account <input name="account"></label><button>Log in</button></form>`;

/**
 * A real OpenID Connect provider on loopback, which insists on PKCE. Any of `ACCOUNTS` logs in by name, and an empty
 * name cancels. Call this before `useService`, and give that `config`.
 */
export function useProvider() {
  const server = createServer();
  const provider = {} as { url: string; config: ConfigFile & { signIn: NonNullable<ConfigFile['signIn']> } };

  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const port = await freePort();
    // To a browser, this is another site than the service's 127.0.0.1.
    const url = `http://localhost:${(server.address() as AddressInfo).port}`;
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const oidc = new Provider(url, {
      clients: [
        {
          client_id: CLIENT.clientId,
          client_secret: CLIENT.clientSecret,
          redirect_uris: [`http://127.0.0.1:${port}/auth/callback`, 'https://hooks.example.com/admin/auth/callback'],
        },
      ],
      jwks: { keys: [privateKey.export({ format: 'jwk' })] },
      cookies: { keys: ['test'] },
      pkce: { required: () => true },
      claims: { email: ['email', 'email_verified'], profile: ['name', 'groups'] },
      features: { devInteractions: { enabled: false } },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...ACCOUNTS[sub] }) }),
    });
    const handle = oidc.callback();
    server.on('request', async (request, response) => {
      if (!request.url!.startsWith('/interaction/')) return handle(request, response);
      if (request.method === 'GET') return void response.setHeader('content-type', 'text/html').end(LOGIN_PAGE);
      const accountId = new URLSearchParams(await text(request)).get('account');
      if (!accountId) return oidc.interactionFinished(request, response, { error: 'access_denied' });
      const grant = new oidc.Grant({ accountId, clientId: CLIENT.clientId });
      grant.addOIDCScope('openid email profile');
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      return oidc.interactionFinished(request, response, result);
    });
    provider.url = url;
    provider.config = {
      port,
      signIn: {
        ...CLIENT,
        issuer: url,
        providerName: 'Example ID',
        grants: [
          { claims: { groups: 'platform' }, scopes: ['ADMIN'] },
          { claims: { groups: 'support' }, scopes: ['WEBHOOKS_READ'] },
          { claims: { email: 'lead@example.com' }, scopes: ['WEBHOOKS_WRITE'] },
        ],
      },
    };
  });

  afterAll(async () => {
    server.close().closeAllConnections();
    await once(server, 'close');
  });
  return provider;
}
