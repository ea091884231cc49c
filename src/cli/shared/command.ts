import { Command, InvalidArgumentError } from 'commander';
import { parseDuration } from '../../base/duration.ts';
import { messageOf } from '../../base/errors.ts';

/* A command's file is loaded on every run, so it imports anything heavy inside its action. */

export interface JsonFlag {
  json?: boolean;
}

export interface ApiFlags extends JsonFlag {
  url?: string;
  key?: string;
}

/** Each example is a whole command line, such as `hookwright tail --status FAILED`. */
export function command(name: string, description: string, examples: string[] = []): Command {
  const made = new Command(name).description(description);
  if (examples.length === 0) return made;
  return made.addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`);
}

/** A command with `--json`. */
export function dataCommand(name: string, description: string, examples: string[]): Command {
  return command(name, description, examples).option('--json', 'print JSON');
}

/** A command with `--json`, `--url` and `--key`. Its action passes its flags to `connect`. */
export function apiCommand(name: string, description: string, examples: string[]): Command {
  return withConnection(dataCommand(name, description, examples));
}

export function withConnection(command: Command): Command {
  return command
    .option('--url <url>', 'the service (default: HOOKWRIGHT_URL, else the one that runs in this folder)')
    .option('--key <key>', 'an API key (default: HOOKWRIGHT_KEY, else that of the service in this folder)');
}

/* Parsers for the values of options. */

export function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^\s*\d+\s*$/.test(text) ? Number(text) : NaN;
    if (value >= min && value <= max) return value;
    const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

export function durationMs(text: string): number {
  try {
    return parseDuration(text);
  } catch (error) {
    throw new InvalidArgumentError(`${messageOf(error)}.`);
  }
}

/** A date is in UTC, and an age counts back from now. The service checks any other time. */
export function timeOrAge(text: string): string {
  const given = text.trim();
  if (/^\d{4}-\d\d-\d\d$/.test(given)) return `${given}T00:00:00Z`;
  if (/^\d{4}-/.test(given)) return given;
  try {
    return new Date(Date.now() - parseDuration(given.replace(/ ago$/, ''))).toISOString();
  } catch {
    throw new InvalidArgumentError('Give a time such as 2027-01-31T09:30:00Z, a date, or an age such as 24h.');
  }
}

/** For an option that may be repeated, or hold several values with commas between. */
export function listOf(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(/[\s,]+/).filter(Boolean)];
}

/** Like `listOf`, for the values of an enum in any letter case. */
export function choicesOf<Choice extends string>(
  choices: readonly Choice[],
): (text: string, earlier?: Choice[]) => Choice[] {
  return (text, earlier) => {
    const values = listOf(text.toUpperCase().replaceAll('-', '_'), earlier) as Choice[];
    if (values.length > 0 && values.every((value) => choices.includes(value))) return values;
    throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
  };
}
