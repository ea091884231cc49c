import pg from 'pg';
import { snakeCase } from 'typeorm/util/StringUtils.js';

const { TEXT, INT4, INT8, BOOL, TIMESTAMPTZ } = pg.types.builtins;
const POSTGRES_EPOCH_MS = Date.UTC(2000, 0, 1);

interface Codec {
  oid: number;
  size(value: never): number;
  /** Returns the offset after the value. */
  write(buffer: Buffer, value: never, offset: number): number;
}

const codecs = {
  text: {
    oid: TEXT,
    size: (value: string) => Buffer.byteLength(value),
    write: (buffer, value: string, offset) => offset + buffer.write(value, offset),
  },
  integer: { oid: INT4, size: () => 4, write: (buffer, value: number, offset) => buffer.writeInt32BE(value, offset) },
  bigint: {
    oid: INT8,
    size: () => 8,
    write: (buffer, value: number, offset) => buffer.writeBigInt64BE(BigInt(value), offset),
  },
  boolean: { oid: BOOL, size: () => 1, write: (buffer, value: boolean, offset) => buffer.writeInt8(+value, offset) },
  /** Given in milliseconds since the epoch. */
  timestamptz: {
    oid: TIMESTAMPTZ,
    size: () => 8,
    write: (buffer, ms: number, offset) =>
      buffer.writeBigInt64BE(BigInt(Math.round(ms - POSTGRES_EPOCH_MS)) * 1000n, offset),
  },
} satisfies Record<string, Codec>;

type ColumnType = keyof typeof codecs;

/** An array in Postgres's binary format, which neither side has to escape or parse. pg sends a Buffer as it is. */
function binaryArray(codec: Codec, values: unknown[]): Buffer {
  const header = [1, 1, codec.oid, values.length, 1]; // dimensions, may hold nulls, type, length, first index
  let size = 4 * (header.length + values.length);
  for (const value of values) if (value != null) size += codec.size(value as never);

  const buffer = Buffer.allocUnsafe(size);
  let offset = header.reduce((at, word) => buffer.writeInt32BE(word, at), 0);
  for (const value of values) {
    const start = offset + 4;
    const end = value == null ? start : codec.write(buffer, value as never, start);
    buffer.writeInt32BE(value == null ? -1 : end - start, offset);
    offset = end;
  }
  return buffer;
}

/**
 * Hands many rows to one statement, as one array parameter for each column, numbered from `first`.
 * In SQL the columns have their names in snake case.
 */
export class Rowset<Row> {
  private readonly columns: [keyof Row & string, ColumnType][];

  constructor(
    columns: { [Name in keyof Row]?: ColumnType },
    private readonly first = 1,
  ) {
    this.columns = Object.entries(columns) as [keyof Row & string, ColumnType][];
  }

  /** The number of the first parameter that this set leaves free. */
  get next(): number {
    return this.first + this.columns.length;
  }

  /** The columns' names, for the column list of an insert. */
  get names(): string {
    return this.columns.map(([name]) => snakeCase(name)).join(', ');
  }

  /** The rows, for a FROM clause. */
  as(alias: string): string {
    return `unnest(${this.columns.map(([name]) => this.array(name)).join(', ')}) as ${alias}(${this.names})`;
  }

  /** One whole column, for `= any(…)`. */
  array(column: keyof Row & string): string {
    const index = this.columns.findIndex(([name]) => name === column);
    return `$${this.first + index}::${this.columns[index]![1]}[]`;
  }

  values(rows: Row[]): Buffer[] {
    return this.columns.map(([name, type]) =>
      binaryArray(
        codecs[type],
        rows.map((row) => row[name]),
      ),
    );
  }
}
