import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { HttpDestination, type HttpAuthentication } from '../../src/destinations/http.ts';
import { ReceiverError } from '../../src/transport/errors.ts';
import {
  AddressRules,
  endpointOf,
  LOOPBACK_NETWORKS,
  MASK,
  Transport,
  type Endpoint,
} from '../../src/transport/index.ts';

const transport = new Transport();
const received: (string | undefined)[] = [];
const server = createServer(({ headers }, response) => {
  received.push(headers.authorization);
  response.end(`You sent ${headers.authorization}`);
});
const message = {
  headers: {},
  signerSecrets: undefined,
  body: Buffer.from('{}'),
  orderingKey: null,
  timeoutMs: 20_000,
  responseBodyChars: 100,
};

function endpointWith(token: string): Endpoint {
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const headers = { authorization: `Bearer ${token}` };
  return endpointOf({ url, password: null, headers, rules: new AddressRules(LOOPBACK_NETWORKS) });
}

function destinationWith(
  authenticate: HttpAuthentication['authenticate'],
  client: Pick<Transport, 'send'> = transport,
): HttpDestination {
  return new HttpDestination(client, { maskedHeaders: {}, authenticate });
}

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(async () => {
  await transport.close();
  await once(server.close(), 'close');
});

test('with credentials at hand, the request starts in the same tick', async () => {
  let hasStarted = false;
  const sent = destinationWith(() => endpointWith('stored-token'), {
    send(request) {
      hasStarted = true;
      return transport.send(request);
    },
  }).send(message);
  expect(hasStarted).toBe(true);
  expect(await sent).toMatchObject({ status: 200 });
});

test('fetched credentials are sent, and masked where the response repeats them', async () => {
  const outcome = await destinationWith(async () => endpointWith('fetched-token')).send(message);
  expect(received.at(-1)).toBe('Bearer fetched-token');
  expect(outcome.body).toBe(`You sent Bearer ${MASK}`);
});

test("a failure to get credentials is an outcome if it is the receiver's, and otherwise rejects", async () => {
  const refused = destinationWith(() => Promise.reject(new ReceiverError('TIMEOUT', 'No token came')));
  expect(await refused.send(message)).toMatchObject({ status: 0, errorCode: 'TIMEOUT', error: 'No token came' });
  await expect(destinationWith(() => Promise.reject(new Error('A bug'))).send(message)).rejects.toThrow('A bug');
});
