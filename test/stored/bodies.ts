import { TRACEPARENT, type Scene } from './scene.ts';

/** A waiting retry for each way of shaping and signing a request. Needs a sender. */
export async function sendBodies(scene: Scene) {
  const named = await scene.hook('granted.old', 500, {
    uid: 'customer-7',
    metadata: '{"plan": "gold", "big": 12345678901234567890}',
    channels: ['eu', 'us'],
    secret: 'a secret of their own',
    signer: 'github',
    envelope: { id: 'message', timestamp: null, data: 'object' },
  });
  await named.rotate({ secret: 'their next secret' });
  const { 'message-1': payload } = await named.publish(1, {
    messageId: 'message-1',
    channels: ['eu'],
    traceparent: TRACEPARENT,
  });
  named.receiving.owed['message-1'] = `{"message":"message-1","type":"granted.old","object":${payload}}`;
  await named.publish(1, { channels: ['asia'] });
  await named.reach('ATTEMPTING');

  const transformed = await scene.hook('transformed', 500, { transform: '{"kind": event.type}' });
  const [eventId] = Object.keys(await transformed.publish(1));
  transformed.receiving.owed[eventId!] = '{"kind":"transformed"}';
  await transformed.reach('ATTEMPTING');

  const untransformed = await scene.hook('untransformed', 200, { transform: 'payload.absent' });
  await untransformed.publish(1);
  await untransformed.reach('FAILED');

  const cloud = await scene.hook('cloud', 500, { format: 'CLOUDEVENTS' });
  cloud.receiving.headers['content-type'] = 'application/cloudevents+json; charset=utf-8';
  await cloud.owe(1);
  await cloud.reach('ATTEMPTING');
}
