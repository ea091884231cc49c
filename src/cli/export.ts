import { pipeline } from 'node:stream/promises';
import { Argument, Option } from 'commander';
import { command, listOf, timeOrAge, wholeNumber, withConnection, type ApiFlags } from './shared/command.ts';
import { connect } from './shared/connect.ts';
import { CommandError, EXIT, usageError } from './shared/errors.ts';
import { megabytes, note, safe } from './shared/output.ts';
import { withProgress } from './shared/progress.ts';
import { save, type ForceFlag } from './shared/save.ts';

const LOGS = ['deliveries', 'events', 'attempts'] as const;
type Log = (typeof LOGS)[number];
const FORMATS = ['json', 'jsonl', 'csv'] as const;

interface Flags extends ApiFlags, ForceFlag {
  format?: (typeof FORMATS)[number];
  output: string;
}

const everywhere = (name: string): Record<Log, string> => ({ deliveries: name, events: name, attempts: name });

/** Each filter's option, and its parameter in the logs that have it. */
const FILTERS: [Option, Partial<Record<Log, string>>][] = [
  [new Option('--tenant <id>', 'only those of this tenant'), everywhere('tenantId')],
  [
    new Option('--since <time>', 'from this time, UTC date or age, such as 24h').argParser(timeOrAge),
    everywhere('since'),
  ],
  [new Option('--until <time>', 'before this time, UTC date or age').argParser(timeOrAge), everywhere('until')],
  [new Option('--webhook <id>', 'only those to this webhook'), { deliveries: 'webhookId', attempts: 'webhookId' }],
  [new Option('--type <type>', 'only this type of event'), { deliveries: 'eventType', events: 'type' }],
  [
    new Option('--message-id <id>', 'only the event with this id of yours'),
    { deliveries: 'messageId', events: 'messageId' },
  ],
  [new Option('--status <statuses>', 'only deliveries with one of these').argParser(listOf), { deliveries: 'status' }],
  [
    new Option('--response-status <code>', 'only this HTTP status; 0 for none').argParser(wholeNumber(0, 999)),
    { deliveries: 'responseStatus', attempts: 'responseStatus' },
  ],
];

function queryOf(log: Log, flags: Flags): URLSearchParams {
  const named = flags.json ? 'json' : FORMATS.find((format) => flags.output.toLowerCase().endsWith(`.${format}`));
  const query = new URLSearchParams({ format: flags.format ?? named ?? 'jsonl' });
  for (const [option, parameters] of FILTERS) {
    const value = flags[option.attributeName() as keyof Flags];
    if (value === undefined) continue;
    if (!parameters[log])
      throw usageError(`${option.long} narrows ${Object.keys(parameters).join(' and ')}, not ${log}.`);
    query.set(parameters[log], String(value));
  }
  return query;
}

async function exportLog(log: Log, flags: Flags): Promise<void> {
  const path = `/export/${log}?${queryOf(log, flags)}`;
  const client = await connect(flags);
  const isOnScreen = flags.output === '-' && process.stdout.isTTY;
  let bytes = 0;
  async function* read({ body }: Response, report: (status: string) => void): AsyncGenerator<Uint8Array | string> {
    const utf8 = new TextDecoder();
    try {
      for await (const chunk of body as AsyncIterable<Uint8Array>) {
        if (!isOnScreen) report(`${megabytes((bytes += chunk.length))} so far`);
        yield isOnScreen ? safe(utf8.decode(chunk, { stream: true })) : chunk;
      }
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
      throw new CommandError('The export was broken off before its end. Run it again.', EXIT.unavailable);
    }
  }
  await save(flags.output, flags, async (output) => {
    const response = await client.get(path);
    await withProgress((report) => pipeline(read(response, report), output));
  });
  if (flags.output !== '-') note(`Saved ${megabytes(bytes)} in ${flags.output}.`);
}

export const exportCommand = command('export', 'download a log: events oldest first, the others newest first', [
  'hookwright export deliveries --status FAILED --since 24h',
  'hookwright export events --tenant acme --output events.jsonl',
  'hookwright export deliveries --tenant acme --output deliveries.csv',
  'hookwright export attempts --response-status 500 --json',
])
  .addArgument(new Argument('<log>', 'which log').choices(LOGS))
  .option('-o, --output <file>', 'where to write it; - for standard output', '-')
  .option('--force', 'replace the file if it exists')
  .addOption(new Option('--format <format>', "default: the output file's ending, else jsonl").choices(FORMATS))
  .addOption(new Option('--json', 'the same as --format json').conflicts('format'))
  .action(exportLog);

for (const [option] of FILTERS) exportCommand.addOption(option);
withConnection(exportCommand);
