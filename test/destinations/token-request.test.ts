import { expect, test } from '@jest/globals';
import { OAuth2Authentication } from '../../src/destinations/oauth2.ts';
import { TokenRequester } from '../../src/destinations/token-request.ts';
import { AddressRules, endpointOf, LOOPBACK_NETWORKS, Transport } from '../../src/transport/index.ts';
import { startReceiver } from '../support/receiver.ts';

const client = { clientId: 'client', clientSecret: 'the-secret', scopes: [], audience: null };

test('the address rules hold for a token URL', async () => {
  const connect = (): never => {
    throw new Error('Nothing may be dialled');
  };
  const transport = new Transport({ resolve: async () => ['127.0.0.1'], connect });
  const network = { rules: new AddressRules([]), tls: undefined };
  const requester = new TokenRequester(transport, { ...client, tokenUrl: 'https://tokens.test/' }, network);
  await expect(requester.request(10_000)).rejects.toMatchObject({
    errorCode: 'BLOCKED_ADDRESS',
    message: expect.stringContaining('The token URL is blocked'),
  });
  await transport.close();
});

test('each attempt waits for a hanging token server no longer than its own timeout', async () => {
  const [receiver, transport, rules] = [await startReceiver(), new Transport(), new AddressRules(LOOPBACK_NETWORKS)];
  const { url } = receiver.endpoint(() => {});
  const requester = new TokenRequester(transport, { ...client, tokenUrl: url }, { rules, tls: undefined });
  const endpoint = endpointOf({ url, password: null, headers: {}, rules });
  const authentication = new OAuth2Authentication(endpoint, requester, Date);
  const failure = (text: string) => ({ errorCode: 'OAUTH2', message: expect.stringContaining(text) });
  await Promise.all([
    expect(authentication.authenticate(1000)).rejects.toMatchObject(failure('Timed out')),
    expect(authentication.authenticate(5)).rejects.toMatchObject(failure('no answer in 5 ms')),
  ]);
  await Promise.all([transport.close(), receiver.close()]);
});
