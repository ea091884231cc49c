import { startReceiver } from '../support/receiver.ts';
import { conformance } from './conformance.ts';
import { startRelay } from './relay.ts';

const password = 'the-right-password';

conformance(async (tls) => {
  const receiver = await startReceiver();
  const relay = await startRelay(Number(new URL(receiver.origin).port), { tls });
  return {
    relay,
    password,
    missing: { url: `https://${relay.address}/missing` },
    refusalCode: 'HTTP_STATUS',
    async newInbox() {
      const expected = `Basic ${btoa(`user:${password}`)}`;
      const { url, requests } = receiver.endpoint(({ headers }) => (headers.authorization === expected ? 200 : 401));
      return {
        address: (given = password) => ({ url: `https://user:${given}@${relay.address}${new URL(url).pathname}` }),
        read: async () => requests.filter(({ headers }) => headers.authorization === expected),
      };
    },
    restart: async () => relay.drop(),
    async stop() {
      await relay.close();
      await receiver.close();
    },
  };
});
