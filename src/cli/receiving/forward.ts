import { messageOf } from '../../base/errors.ts';
import { sleep } from '../../client/http.ts';
import { Hookwright, HookwrightError } from '../../client/index.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { AddressRules, endpointOf, parseWebhookUrl, publicKeyOf, type Endpoint } from '../../transport/index.ts';
import type { ApiFlags } from '../shared/command.ts';
import { connect } from '../shared/connect.ts';
import { CommandError, usageError } from '../shared/errors.ts';
import { note, oneLine, showItem, timeOfDay } from '../shared/output.ts';
import { aborted } from '../shared/signals.ts';
import { Forwarder, type Forwarded, type Shape } from './forwarder.ts';
import { keepUntilStopped } from './temporary-webhook.ts';

const RECONNECT_AFTER_MS = 2000;

const SETTINGS = `query ($id: ID!) { webhook(id: $id) {
  id tenantId subscribedEvents channels filter format envelope { id type timestamp data } transform batchSize signer
} }`;

export interface ForwardFlags extends ApiFlags {
  tenant?: string;
  events?: string[];
  secret?: string;
  like?: string;
  /** False after `--no-signer`. */
  signer: boolean;
}

type Settings = Shape & Pick<Webhook, 'subscribedEvents' | 'channels' | 'filter'>;

function endpointAt(text: string): Endpoint {
  // The address rules keep tenants out of the service's network. Here the user names a server of their own.
  const rules = new AddressRules(['0.0.0.0/0', '::/0']);
  try {
    return endpointOf({ ...parseWebhookUrl(text, rules), headers: {}, rules });
  } catch (error) {
    throw usageError(messageOf(error).replace(/^url:/, '--forward-to:'));
  }
}

async function settingsOf(client: Hookwright, id: string): Promise<Settings> {
  const { webhook } = await client.request<{ webhook: Settings | null }>(SETTINGS, { id });
  if (webhook) return webhook;
  throw new CommandError(`There is no webhook ${oneLine(id)}. Check the id, and the tenant of your key.`);
}

function describe({ sentAt, id, type, status, error, latencyMs, willRetry, responseBody }: Forwarded): string {
  const result = status ? `answered ${status} in ${latencyMs} ms` : error!;
  const next = error ? [willRetry ? 'will retry' : 'NOT DELIVERED'] : [];
  const heading = oneLine([timeOfDay(sentAt), type ?? 'batch', id, result, ...next].join('  '));
  return error && responseBody ? `${heading}\n${responseBody.trimEnd().replace(/^/gm, '  ')}` : heading;
}

/** Outlasts a service that is away: the events wait there. */
async function relay(consumer: Hookwright, forwarder: Forwarder, stop: AbortSignal): Promise<void> {
  let after: string | undefined;
  let lastProblem: string | undefined;
  while (!stop.aborted) {
    try {
      for await (const { events, undecided, cursor } of consumer.poll({ after, signal: stop })) {
        for (const { id, error } of undecided) note(oneLine(`${id} is withheld. The filter cannot decide: ${error}`));
        await forwarder.forward(events, stop);
        [after, lastProblem] = [cursor, undefined];
      }
    } catch (error) {
      if (stop.aborted) return;
      if (!(error instanceof HookwrightError)) throw error;
      // The restored database remembers an earlier cursor.
      if (error.code === 'CURSOR_LOST') after = undefined;
      else if (!error.isTemporary) throw error;
      if (error.message !== lastProblem) note(`${(lastProblem = error.message)} Trying again.`);
      await sleep(RECONNECT_AFTER_MS, stop);
    }
  }
}

/** Makes a poll webhook, and sends its events to `url` until `stop` aborts. */
export async function forward(url: string, flags: ForwardFlags, stop: AbortSignal): Promise<void> {
  const endpoint = endpointAt(url);
  const client = await connect(flags);
  const model = flags.like === undefined ? null : await settingsOf(client, flags.like);
  const made = await client.createWebhook({
    tenantId: model?.tenantId ?? flags.tenant,
    subscribedEvents: flags.events ?? model?.subscribedEvents,
    channels: model?.channels,
    filter: model?.filter,
    description: 'hookwright listen',
    destination: { use: 'poll' },
  });
  const { id } = made.webhook;
  const remove = keepUntilStopped(flags, made.webhook);
  try {
    const shape = { ...(model ?? (await settingsOf(client, id))), ...(!flags.signer && { signer: null }) };
    const report = (forwarded: Forwarded): void => showItem(flags, forwarded, describe);
    const forwarder = new Forwarder(endpoint, shape, flags.secret ?? made.secret, report);
    const key = await client.rotatePollToken(id);
    if (!flags.secret)
      note(`Verify with ${publicKeyOf(made.secret) ?? made.secret}, or choose a secret with --secret.`);
    note(`Forwarding to ${endpoint.url}. Ctrl-C stops.`);
    const consumer = new Hookwright({ url: client.url, key, retries: 2 });
    await Promise.race([relay(consumer, forwarder, stop), aborted(stop)]).finally(() => forwarder.close());
  } catch (error) {
    await remove().catch((left: unknown) => note(messageOf(left)));
    throw error;
  }
  await remove();
}
