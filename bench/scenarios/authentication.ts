import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Trial } from '../trial.ts';
import { BACKLOG, drain, shareOfDrain } from './drains.ts';
import { againstOwn, ALONE, type Scenario } from './scenario.ts';

/** About as long as a signed JWT. */
const TOKEN = JSON.stringify({ access_token: 't'.repeat(800), token_type: 'Bearer', expires_in: 3600 });

/** Gives its URL. It runs in this process, since it is asked only once for each webhook. */
async function startTokenServer({ lifetime }: Trial): Promise<string> {
  const server = createServer((_, response) => response.end(TOKEN));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  lifetime.defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/token`;
}

export const authentication: Scenario[] = [
  {
    name: 'oauth2',
    title: 'With OAuth2',
    senders: ALONE,
    async run(trial) {
      const oauth2 = { tokenUrl: await startTokenServer(trial), clientId: 'bench', clientSecret: 'bench-secret' };
      return drain(trial, { events: BACKLOG, settings: { oauth2 } });
    },
    targets: [shareOfDrain('With OAuth2, a second', 0.9)],
  },
  {
    name: 'mtls',
    title: 'With mutual TLS',
    senders: ALONE,
    isHttps: true,
    wantsCertificate: true,
    run(trial) {
      // The receiver's own certificate serves as the client's, since both come from the authority that it trusts.
      const { cert, key, ca } = trial.receiver.settings.tls!;
      return drain(trial, {
        events: BACKLOG,
        settings: { tls: { clientCertificate: cert, clientKey: key, trustedCa: ca } },
      });
    },
    targets: [{ label: 'With mutual TLS, a second', figure: 'perSecond', against: againstOwn('https'), atLeast: 0.9 }],
  },
];
