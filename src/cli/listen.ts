import { Option } from 'commander';
import { messageOf } from '../base/errors.ts';
import { HookwrightError } from '../client/index.ts';
import { checkSecret, isEd25519 } from '../transport/secrets.ts';
import type { Receipt, Receiver } from './receiving/receiver.ts';
import { apiCommand, listOf, wholeNumber, type ApiFlags } from './shared/command.ts';
import { connect } from './shared/connect.ts';
import { CommandError, usageError } from './shared/errors.ts';
import { note, oneLine, showItem, timeOfDay } from './shared/output.ts';
import { aborted, interruption } from './shared/signals.ts';

interface Flags extends ApiFlags {
  port?: number;
  secret?: string;
  tenant?: string;
  events?: string[];
  fail?: number | true;
  failStatus: number;
}

function signingSecret(text: string): string {
  if (isEd25519(text.trim())) throw usageError('--secret: is an Ed25519 key; give an HMAC secret.');
  try {
    return checkSecret('--secret', text);
  } catch (error) {
    throw usageError(messageOf(error));
  }
}

function describe({ receivedAt, id, type, problem, status, body }: Receipt): string {
  const verdict = problem ? `NOT VERIFIED (${problem})` : 'verified';
  const heading = oneLine([timeOfDay(receivedAt), type ?? '-', id ?? '-', verdict, `answered ${status}`].join('  '));
  return `${heading}\n${body.trimEnd().replace(/^/gm, '  ')}`;
}

/** Points a new webhook at the receiver, and returns the way to remove it. */
async function register(receiver: Receiver, flags: Flags): Promise<() => Promise<void>> {
  const client = await connect(flags);
  if (!/^(localhost|127(\.\d+){3}|\[::1])$/.test(new URL(client.url).hostname)) {
    throw usageError(
      `${client.url} cannot reach a receiver on this machine. Make a webhook for a tunnel to it, and give --port and --secret.`,
    );
  }
  const input = { tenantId: flags.tenant, subscribedEvents: flags.events, description: 'hookwright listen' };
  const { webhook, secret } = await client.createWebhook({ ...input, url: receiver.url }).catch((error: unknown) => {
    if (!(error instanceof HookwrightError && error.message.includes('HOOKWRIGHT_ALLOW_NETWORKS'))) throw error;
    throw new CommandError('The service refuses receivers on this machine. Start it with "hookwright serve --dev".');
  });
  receiver.verifyWith(secret);
  note(`Made the webhook ${webhook.id} in the tenant ${oneLine(webhook.tenantId)}. It is deleted when this stops.`);
  return async () => {
    try {
      // A service that has restarted meanwhile has left a new key in its data folder.
      await (await connect(flags)).deleteWebhook(webhook.id);
    } catch (error) {
      throw new CommandError(`The webhook ${webhook.id} is left behind, so delete it yourself. ${messageOf(error)}`);
    }
  };
}

async function listen(flags: Flags): Promise<void> {
  const { port, secret, fail, failStatus } = flags;
  if (secret && port === undefined)
    throw usageError("With --secret, give the --port that your webhook's URL leads to.");
  const stop = interruption('SIGHUP');
  const { startReceiver } = await import('./receiving/receiver.ts');
  const onReceipt = (receipt: Receipt): void => showItem(flags, receipt, describe);
  const receiver = await startReceiver({ port, failures: fail === true ? Infinity : fail, failStatus, onReceipt });
  try {
    if (secret) receiver.verifyWith(secret);
    const unregister = secret ? null : await register(receiver, flags);
    note(`Listening at ${receiver.url}. Ctrl-C stops.`);
    await aborted(stop);
    await unregister?.();
  } finally {
    receiver.close();
  }
}

export const listenCommand = apiCommand('listen', 'receive webhooks on this machine, verify them and print them', [
  'hookwright listen',
  "hookwright listen --tenant acme --events 'order.*'",
  'hookwright listen --fail 1 --fail-status 503',
  'hookwright listen --port 4001 --secret whsec_...',
])
  .option('--tenant <id>', 'the tenant of the webhook that it makes (default: default)')
  .option('--events <types>', 'the types or patterns that this webhook takes (default: all)', listOf)
  .option('--fail [count]', 'fail every request, or this many for each event', wholeNumber(0))
  .option('--fail-status <status>', 'what a failure answers', wholeNumber(300, 599), 500)
  .option('--port <port>', 'where to listen (default: a free port)', wholeNumber(0, 65_535))
  .addOption(
    new Option('--secret <secret>', 'make no webhook, and verify with the secret of your own')
      .argParser(signingSecret)
      .conflicts(['tenant', 'events']),
  )
  .action(listen);
