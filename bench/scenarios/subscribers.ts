import { once } from 'node:events';
import WebSocket from 'ws';
import type { Lifetime } from '../harness/lifetime.ts';
import { until } from '../harness/time.ts';
import { AUTHORIZATION } from '../senders/hookwright.ts';

const WATCH = 'subscription ($id: ID!) { deliveryUpdated(filter: { webhookId: $id }) { id status attemptCount } }';

interface Message {
  type: string;
  id?: string;
  payload?: { errors?: unknown };
}

/** Watches one webhook's deliveries on a socket of its own. A subscription that ends fails the run. */
export async function subscribe(lifetime: Lifetime, url: string, id: string, onUpdate: () => void): Promise<void> {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
  socket.on('error', (error) => lifetime.fail(error));
  socket.on('close', (code) => lifetime.fail(new Error(`A subscriber's socket closed with ${code}.`)));
  lifetime.defer(() => socket.terminate());
  const send = (message: object): void => socket.send(JSON.stringify(message));

  let isReady = false;
  socket.on('message', (data: Buffer) => {
    const message = JSON.parse(data.toString()) as Message;
    if (message.type === 'connection_ack') {
      send({ type: 'subscribe', id: 'watch', payload: { query: WATCH, variables: { id } } });
      // The protocol does not acknowledge a subscription, so the answer to a later query stands for that.
      send({ type: 'subscribe', id: 'ready', payload: { query: '{ __typename }' } });
    } else if (message.id === 'ready') isReady = true;
    else if (message.type === 'next' && !message.payload?.errors) onUpdate();
    else lifetime.fail(new Error(`A subscription ended: ${data}`));
  });
  await once(socket, 'open');
  send({ type: 'connection_init', payload: AUTHORIZATION });
  await until('a subscription to start', () => isReady);
}
