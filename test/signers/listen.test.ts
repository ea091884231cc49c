import { expect, test } from '@jest/globals';
import { startReceiver, type Receipt } from '../../src/cli/receiving/receiver.ts';
import { useService } from '../support/service.ts';
import { until } from '../support/until.ts';

const service = useService();

test("the receiver of `listen` verifies with a customer's own text", async () => {
  const receipts: Receipt[] = [];
  const receiver = await startReceiver({ onReceipt: (receipt) => receipts.push(receipt) });
  try {
    receiver.verifyWith('thirteen-byte');
    const { tenantId } = await service.api.createWebhook({ url: receiver.url, secret: 'thirteen-byte' });
    await service.api.publish(tenantId);
    expect(await until(() => receipts[0])).toMatchObject({ isVerified: true, status: 200 });
  } finally {
    receiver.close();
  }
});
