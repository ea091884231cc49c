import { resolve } from 'node:path';
import { Argument, InvalidArgumentError, program } from 'commander';
import { SCENARIOS } from './scenarios/index.ts';
import { SENDERS, type SenderName } from './senders/sender.ts';

export interface Options {
  only?: SenderName[];
  runs: number;
  scale: number;
  rivals: boolean;
  json?: string;
  profile?: string;
  list?: boolean;
}

function senders(text: string): string[] {
  const names = text.split(',').map((name) => name.trim());
  if (names.every((name) => SENDERS.includes(name as SenderName))) return names;
  throw new InvalidArgumentError(`Choose among ${SENDERS.join(', ')}.`);
}

function positive(kind: string, isOfKind: (value: number) => boolean): (text: string) => number {
  return (text) => {
    if (isOfKind(Number(text)) && Number(text) > 0) return Number(text);
    throw new InvalidArgumentError(`Give ${kind} above 0.`);
  };
}

/** npm runs a script in the package's folder, and notes where it was called from. */
function path(text: string): string {
  return resolve(process.env.INIT_CWD ?? '', text);
}

export const command = program
  .name('npm run bench --')
  .description('Runs Hookwright beside the senders that a team would otherwise build, and checks its targets.')
  .addArgument(new Argument('[scenarios...]', 'default: all').choices(SCENARIOS.map(({ name }) => name)))
  .option('--only <senders>', `some of ${SENDERS.join(', ')}, with commas between`, senders)
  .option('--runs <count>', 'runs of each sender in each scenario', positive('a whole number', Number.isInteger), 3)
  .option(
    '--scale <factor>',
    'multiplies the sizes of backlogs, loads and histories',
    positive('a number', Number.isFinite),
    1,
  )
  .option('--no-rivals', 'leave out the runs of other scenarios that these are compared with')
  .option('--json <file>', 'also write the figures of every run here', path)
  .option('--profile <dir>', "write the service's CPU profiles here", path)
  .option('--list', 'list the scenarios')
  .addHelpText(
    'after',
    '\nExample:\n  npm run bench -- drain publish --only hookwright,graphile --runs 1 --scale 0.25',
  );
