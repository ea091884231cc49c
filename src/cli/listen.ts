import { Option } from 'commander';
import { messageOf } from '../base/errors.ts';
import { HookwrightError } from '../client/index.ts';
import { checkSecret, isEd25519 } from '../transport/secrets.ts';
import type { ForwardFlags } from './receiving/forward.ts';
import type { Receipt, Receiver } from './receiving/receiver.ts';
import { keepUntilStopped } from './receiving/temporary-webhook.ts';
import { apiCommand, listOf, wholeNumber } from './shared/command.ts';
import { connect } from './shared/connect.ts';
import { CommandError, usageError } from './shared/errors.ts';
import { note, oneLine, showItem, timeOfDay } from './shared/output.ts';
import { aborted, interruption } from './shared/signals.ts';

interface Flags extends ForwardFlags {
  forwardTo?: string;
  port?: number;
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
      `${client.url} cannot reach a receiver on this machine. Use --forward-to, or make a webhook for a tunnel and give --port and --secret.`,
    );
  }
  const input = { tenantId: flags.tenant, subscribedEvents: flags.events, description: 'hookwright listen' };
  const { webhook, secret } = await client.createWebhook({ ...input, url: receiver.url }).catch((error: unknown) => {
    if (!(error instanceof HookwrightError && error.message.includes('HOOKWRIGHT_ALLOW_NETWORKS'))) throw error;
    throw new CommandError('The service refuses receivers on this machine. Start it with "hookwright serve --dev".');
  });
  receiver.verifyWith(secret);
  return keepUntilStopped(flags, webhook);
}

async function listen(flags: Flags): Promise<void> {
  const { forwardTo, port, secret, fail, failStatus } = flags;
  const stop = interruption('SIGHUP');
  if (forwardTo !== undefined) return (await import('./receiving/forward.ts')).forward(forwardTo, flags, stop);
  if (flags.like !== undefined || !flags.signer) throw usageError('--like and --no-signer need --forward-to.');
  if (secret && (flags.tenant !== undefined || flags.events)) {
    throw usageError('--secret makes no webhook, so it cannot be used with --tenant or --events.');
  }
  if (secret && port === undefined)
    throw usageError("With --secret, give the --port that your webhook's URL leads to.");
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
  'hookwright listen --url https://hooks.example.com --forward-to http://localhost:3000/hooks',
])
  .option('--tenant <id>', 'the tenant of the webhook that it makes (default: default)')
  .option('--events <types>', 'the types or patterns that this webhook takes (default: all)', listOf)
  .option('--fail [count]', 'fail every request, or this many for each event', wholeNumber(0))
  .option('--fail-status <status>', 'what a failure answers', wholeNumber(300, 599), 500)
  .option('--port <port>', 'where to listen (default: a free port)', wholeNumber(0, 65_535))
  .option(
    '--secret <secret>',
    'make no webhook, and verify with your own secret; with --forward-to, sign with it',
    signingSecret,
  )
  .addOption(
    new Option('--forward-to <url>', 'fetch the events from any service, and send them to this URL').conflicts([
      'port',
      'fail',
      'failStatus',
    ]),
  )
  .addOption(
    new Option('--like <webhook>', "forward this webhook's events, with its body and signer").conflicts('tenant'),
  )
  .option('--no-signer', 'forward with the standard signature alone')
  .action(listen);
