import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { SetupError } from '../../base/errors.ts';
import { FORMAT, notABackup, parseBackup, type End, type Header, type Marker, type Table } from './format.ts';

export function damaged(): SetupError {
  return new SetupError('The backup is cut short or damaged. Nothing was restored. Copy it again, or use another.');
}

/** Reads a backup from start to end: its header, each table with its rows, and its end. */
export class BackupReader {
  header!: Header;
  private readonly items: AsyncGenerator<Marker | Buffer>;
  private marker?: Marker;

  private constructor(bytes: AsyncIterable<Buffer>) {
    // An error anywhere in the pipeline destroys the last stream, so its reader gets the error.
    this.items = parseBackup(pipeline(bytes, createGunzip({ chunkSize: 256 * 1024 }), () => {}));
  }

  static async open(bytes: AsyncIterable<Buffer>): Promise<BackupReader> {
    const reader = new BackupReader(bytes);
    reader.header = (await reader.nextMarker()) as Header;
    if (reader.header.format === FORMAT) return reader;
    throw new SetupError('A newer Hookwright made this backup. Restore it with that version.');
  }

  /** The rows of the table that this gave before must have been read. */
  async nextMarker(): Promise<Header | Table | End> {
    const marker = this.marker ?? (await this.next());
    this.marker = undefined;
    if (!marker || Buffer.isBuffer(marker)) throw damaged();
    return marker;
  }

  async *rows(): AsyncGenerator<Buffer> {
    let item;
    while (Buffer.isBuffer((item = await this.next()))) yield item;
    this.marker = item;
  }

  /** Reads on to the file's checksum, which comes last. Says whether anything came before it. */
  async skipRest(): Promise<boolean> {
    let hasMore = false;
    while (await this.next()) hasMore = true;
    return hasMore;
  }

  private async next(): Promise<Marker | Buffer | undefined> {
    try {
      return (await this.items.next()).value as Marker | Buffer | undefined;
    } catch (error) {
      const { code = '', message } = error as NodeJS.ErrnoException;
      if (!this.header && message === 'incorrect header check') throw notABackup();
      throw code.startsWith('Z_') || error instanceof SyntaxError ? damaged() : error;
    }
  }
}
