import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Hookwright, type SubscribeOptions } from '../../client/index.ts';
import { resolveConfig } from '../../config/index.ts';
import { startService } from '../../server/service.ts';
import { CommandError, EXIT } from '../shared/errors.ts';
import { print, table, timeOfDay } from '../shared/output.ts';
import { startReceiver, type Receipt, type Receiver } from './receiver.ts';

const DEADLINE_MS = 60_000;
const FAILURES = 2;
const POLICY = { extends: 'standard', backoff: { use: 'table', delays: ['2s', '3s', '10s'], jitter: 0 } };
const EVENT = { type: 'invoice.paid', payload: '{"invoice":"inv_1042","cents":4900}' };

function say(who: string, text: string): void {
  print(`${timeOfDay()}  ${who.padEnd(10)}  ${text}`);
}

function onReceipt({ id, problem, status }: Receipt): void {
  say('receiver', `got ${id}; ${problem ?? 'its signature is good'}; answers ${status}`);
}

async function deliverOne(client: Hookwright, receiver: Receiver, signal: AbortSignal): Promise<void> {
  const { webhook, secret } = await client.createWebhook({ url: receiver.url });
  receiver.verifyWith(secret);
  say('you', `create a webhook for ${receiver.url}, which will fail ${FAILURES} times`);

  await new Promise((resolve, reject) => {
    const onReady = (): void => {
      say('you', `publish ${EVENT.type} ${EVENT.payload}`);
      client.publish(EVENT).catch(reject);
    };
    narrate(client, { signal, onReady }).then(resolve, reject);
  });

  const attempts = [];
  for await (const attempt of client.attempts({ webhookId: webhook.id })) attempts.unshift(attempt);
  print('\nEvery attempt is in the log, with what the policy decided:\n');
  print(
    table(attempts, {
      attempt: ({ number }) => number,
      status: ({ responseStatus }) => responseStatus,
      took: ({ latencyMs }) => `${latencyMs} ms`,
      decision: ({ decision }) => decision.reason,
    }),
  );
}

async function narrate(client: Hookwright, options: SubscribeOptions): Promise<void> {
  for await (const { status, attemptCount, nextAttemptAt } of client.deliveryUpdates({}, options)) {
    if (status === 'DELIVERED') return say('Hookwright', `DELIVERED at attempt ${attemptCount}`);
    if (status === 'FAILED') break;
    if (nextAttemptAt) say('Hookwright', `attempt ${attemptCount} failed; the next is at ${timeOfDay(nextAttemptAt)}`);
  }
  throw new CommandError('The demo ended before the event was delivered.');
}

/** Reads no settings, and keeps everything in a temporary folder. */
export async function runDemo(stop: AbortSignal): Promise<void> {
  print('Starting a throwaway Hookwright with its own Postgres...\n');
  const closers: (() => unknown)[] = [];
  try {
    const dataDir = await mkdtemp(join(tmpdir(), 'hookwright-demo-'));
    closers.push(() => rm(dataDir, { recursive: true, force: true }));
    const receiver = await startReceiver({ failures: FAILURES, failStatus: 503, onReceipt });
    closers.push(receiver.close);
    const settings = { dataDir, port: 0, logLevel: 'error', policies: { demo: POLICY }, defaultPolicy: 'demo' };
    const service = await startService(resolveConfig(settings, {}, { dev: true }));
    closers.push(service.stop);
    const client = new Hookwright({ url: service.url, key: service.firstKey! });
    const late = new AbortController();
    setTimeout(() => late.abort(), DEADLINE_MS).unref();
    await deliverOne(client, receiver, AbortSignal.any([stop, late.signal]));
  } catch (error) {
    throw stop.aborted ? new CommandError('Stopped. Nothing is left behind.', EXIT.interrupted) : error;
  } finally {
    for (const close of closers.reverse()) await close();
  }
  const serve = process.env.npm_lifecycle_event === 'demo' ? 'npm start --' : 'hookwright serve';
  print(`\nThe demo has stopped and left nothing behind. To run your own: ${serve} --dev`);
}
