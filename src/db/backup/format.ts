import { SetupError } from '../../base/errors.ts';

/*
 * A backup is gzipped text. A line that starts with `\.` is a marker in JSON: the header, then one for each table,
 * then the end. Every other line is a row of the table last named, as COPY writes it, which never starts that way.
 */

export const FORMAT = 'hookwright-backup-1';

export interface Header {
  format: typeof FORMAT;
  createdAt: string;
  /** The steps that had made the schema. */
  migrations: string[];
  keyFingerprint: string | null;
}

export interface Table {
  table: string;
  columns: string[];
}

export interface End {
  /** The last value of each sequence that has been used. */
  sequences: Record<string, string>;
  rows: Record<string, number>;
}

export type Marker = Header | Table | End;

export interface Summary {
  createdAt: string;
  keyFingerprint: string | null;
  /** By table. */
  rows: Record<string, number>;
}

export type OnProgress = (table: string, bytes: number) => void;

const MARK = '\\.';
const NEWLINE = 0x0a;
const START = Buffer.from(`${MARK}{"format":"hookwright-backup-`);

export function markerLine(marker: Marker): string {
  return `${MARK}${JSON.stringify(marker)}\n`;
}

/** Pieces that each end with a line's end. An unfinished last line is dropped, so the end marker is then missing. */
async function* wholeLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  for await (const chunk of chunks) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      yield Buffer.concat([...held, chunk.subarray(0, end)]);
      held = [];
    }
    held.push(chunk.subarray(end));
  }
}

export function notABackup(): SetupError {
  return new SetupError('This is not a file that "hookwright backup" made.');
}

/** Markers, and between them the rows, many to a buffer. */
export async function* parseBackup(chunks: AsyncIterable<Buffer>): AsyncGenerator<Marker | Buffer> {
  let isFirst = true;
  for await (let lines of wholeLines(chunks)) {
    if (isFirst && !lines.subarray(0, START.length).equals(START)) throw notABackup();
    isFirst = false;
    while (lines.length > 0) {
      const isMarker = lines.toString('latin1', 0, MARK.length) === MARK;
      const end = lines.indexOf(isMarker ? '\n' : `\n${MARK}`) + 1 || lines.length;
      yield isMarker ? (JSON.parse(lines.toString('utf8', MARK.length, end)) as Marker) : lines.subarray(0, end);
      lines = lines.subarray(end);
    }
  }
}
