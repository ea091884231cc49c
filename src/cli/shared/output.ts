import type { JsonFlag } from './command.ts';

/* Data goes to standard output and everything else to standard error, so that a command can be piped. */

/** What moves the cursor, starts an escape sequence or reverses the direction of text. */
const UNSAFE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

function escape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Text that cannot command a terminal. It stays valid JSON if it was compact JSON. */
export function safe(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNSAFE, escape);
}

/** For users' text within a line of ours, so that it cannot pose as the next line. */
export function oneLine(text: string): string {
  return text.replace(/\s*[\r\n\t]\s*/g, ' ');
}

export function print(text: string): void {
  process.stdout.write(`${safe(text)}\n`);
}

export function note(text: string): void {
  process.stderr.write(`${safe(text)}\n`);
}

/** Prints `data` with `--json`, and otherwise what `describe` makes of it. */
export function show<Data>({ json }: JsonFlag, data: Data, describe: (data: Data) => string): void {
  print(json ? JSON.stringify(data, null, 2) : describe(data));
}

/** Like `show`, for one of a stream of items: one line of JSON each. */
export function showItem<Data>({ json }: JsonFlag, data: Data, describe: (data: Data) => string): void {
  print(json ? JSON.stringify(data) : describe(data));
}

export type Cell = string | number | boolean | null | undefined;

/** Aligned columns under their headings. */
export function table<Row>(rows: Row[], columns: Record<string, (row: Row) => Cell>): string {
  const cellsOf = (row: Row): string[] => Object.values(columns).map((cell) => safe(oneLine(String(cell(row) ?? '-'))));
  const lines = [Object.keys(columns).map((heading) => heading.toUpperCase()), ...rows.map(cellsOf)];
  const widths = lines[0]!.map((_, column) => lines.reduce((most, line) => Math.max(most, line[column]!.length), 0));
  const align = (line: string[]): string => line.map((cell, column) => cell.padEnd(widths[column]!)).join('  ');
  return lines.map((line) => align(line).trimEnd()).join('\n');
}

/** Such as `1 event` or `12,000 events`. */
export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount.toLocaleString('en')} ${amount === 1 ? one : many}`;
}

/** The local time of day, such as `09:30:05`. */
export function timeOfDay(time: Date | string = new Date()): string {
  return new Date(time).toTimeString().slice(0, 8);
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1024 / 1024).toFixed(1)} MB`;
}
