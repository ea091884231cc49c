import { Option } from 'commander';
import { uniqueKey } from '../client/events.ts';
import { publishFile, type SharedFields } from './publishing/file.ts';
import { apiCommand, type ApiFlags } from './shared/command.ts';
import { connect } from './shared/connect.ts';
import { usageError } from './shared/errors.ts';
import { readText } from './shared/input.ts';
import { count, note, show } from './shared/output.ts';

interface Flags extends ApiFlags {
  file?: string;
  run?: string;
  payloadFile?: string;
  tenant?: string;
  idempotencyKey?: string;
  orderingKey?: string;
  messageId?: string;
  channel?: string[];
  traceparent?: string;
}

/** The fields that flags may give to every line of a file, too. */
function sharedFields({ tenant: tenantId, orderingKey, channel: channels, traceparent }: Flags): SharedFields {
  return { tenantId, orderingKey, channels, traceparent };
}

const deliveries = (amount: number): string => count(amount, 'delivery', 'deliveries');

async function publishOne(type: string, payload: string, flags: Flags): Promise<void> {
  const { idempotencyKey, messageId } = flags;
  const result = await (
    await connect(flags)
  ).publish({ type, payload, idempotencyKey, messageId, ...sharedFields(flags) });
  show(flags, result, ({ event, duplicate, deliveryCount }) =>
    duplicate ? `Already published as ${event.id}.` : `Published ${event.id}, with ${deliveries(deliveryCount)}.`,
  );
  if (result.deliveryCount === 0 && !flags.json) note('No webhook of its tenant takes this event, so nothing is sent.');
}

async function publishLines(path: string, type: string | undefined, flags: Flags): Promise<void> {
  const client = await connect(flags);
  const { run = uniqueKey() } = flags;
  // Said first, because a process that is killed cannot say it.
  if (!flags.run) note(`If this is cut short, run it again with --run ${run} and nothing is published twice.`);
  const { tally, failure } = await publishFile(client, { path, run, type, ...sharedFields(flags) });
  if (flags.json || !failure) {
    const skipped = tally.duplicates > 0 ? ` Skipped ${count(tally.duplicates, 'event')} published before.` : '';
    const done = `Published ${count(tally.published, 'event')}, with ${deliveries(tally.deliveries)}.${skipped}`;
    show(flags, { run, ...tally, isComplete: !failure }, () => done);
  }
  if (failure) throw failure;
}

async function publish(type: string | undefined, payload: string | undefined, flags: Flags): Promise<void> {
  const { file, payloadFile } = flags;
  if ([payload, file, payloadFile].filter((source) => source !== undefined).length !== 1) {
    throw usageError(`Give a type and a payload, as in: publish order.created '{"id":1}'. Or give --file.`);
  }
  if (file !== undefined) return publishLines(file, type, flags);
  if (type === undefined) throw usageError('Give the type of the event before --payload-file.');
  if (flags.run !== undefined) throw usageError('--run goes with --file. For one event, use --idempotency-key.');
  return publishOne(type, payload ?? (await readText(payloadFile!)), flags);
}

export const publishCommand = apiCommand('publish', 'publish one event, or a JSON Lines file of them', [
  `hookwright publish order.created '{"id":1}' --tenant acme`,
  'hookwright publish order.created --payload-file order.json',
  'hookwright publish --file events.jsonl                 # lines of {"type":"...","payload":{...}}',
  'hookwright publish order.created --file orders.jsonl   # each line is a payload',
])
  .argument('[type]', 'such as order.created')
  .argument('[payload]', 'JSON, which receivers get byte for byte')
  .option('--payload-file <file>', 'read the payload from a file; - for standard input')
  .option('--file <file>', 'publish each line of a file; - for standard input')
  .option('--run <name>', 'with --file: skip what an earlier run of this name has published')
  .option('--tenant <id>', "whose webhooks get it (default: the key's tenant, else default)")
  .addOption(new Option('--idempotency-key <key>', 'a second event with this key is not published').conflicts('file'))
  .option('--ordering-key <key>', 'events with one key reach an ordered webhook in order')
  .addOption(new Option('--message-id <id>', 'your own id, which receivers get as webhook-id').conflicts('file'))
  .option(
    '--channel <name>',
    'for webhooks with this channel, and those with none; repeatable',
    (name, names: string[] = []) => [...names, name],
  )
  .option('--traceparent <value>', 'a W3C trace context to keep with the event')
  .action(publish);
