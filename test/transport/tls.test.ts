import https from 'node:https';
import { describe, expect, test } from '@jest/globals';
import { authority, listen, receiver, sender, tlsReceiver } from './support.ts';

describe('TLS', () => {
  test('a trusted certificate is accepted by name and by address', async () => {
    const { url, port } = await tlsReceiver({ hosts: ['a.test', '127.0.0.1'] });
    const send = sender();
    expect([(await send(url)).status, (await send(`https://a.test:${port}/`)).status]).toEqual([200, 200]);
  });

  test.each([
    ['expired', { isExpired: true }],
    ['self-signed', { isSelfSigned: true }],
    ['for another host', { hosts: ['other.test'] }],
  ])('a certificate that is %s is refused each time, and the error says so', async (fault, options) => {
    const { url } = await tlsReceiver(options);
    const send = sender();
    for (let i = 0; i < 2; i++)
      expect(await send(url)).toMatchObject({ errorCode: 'TLS', error: expect.stringContaining(fault) });
  });

  describe.each(['TLSv1.2', 'TLSv1.3'])('a receiver that asks for a client certificate over %s', (maxVersion) => {
    async function outcomeWith(rejectUnauthorized, handle) {
      const options = { ...(await authority.issue()), maxVersion, requestCert: true, rejectUnauthorized };
      return sender()((await listen(https.createServer(options, handle), 'https')).url);
    }
    const named = { errorCode: 'TLS', error: expect.stringContaining('asked for a client certificate') };

    test('and refuses us is TLS', async () => expect(await outcomeWith(true, () => {})).toMatchObject(named));

    test('and hangs up is TLS', async () =>
      expect(await outcomeWith(false, ({ socket }) => socket.destroy())).toMatchObject(named));

    test('and does without is reached', async () =>
      expect((await outcomeWith(false, (_, response) => response.end())).status).toBe(200));
  });

  test('a plain port is named as the cause', async () => {
    const { port } = await receiver();
    expect((await sender()(`https://a.test:${port}/`)).error).toContain('does not speak TLS');
  });
});
