import { CsvError, parse } from 'csv-parse/sync';
import { badInput } from '../../../base/errors.ts';
import { CommandError } from '../../shared/errors.ts';
import type { Problem } from '../state.ts';
import { attempt, findName, unknownName } from './inputs.ts';
import type { Fields } from './values.ts';

const DELIMITERS = [',', ';', '\t', '|'];
/** The header may have a title or notes above it. */
const HEADER_WITHIN_LINES = 20;
/** How database exports write a missing value. */
const NULL = /^(NULL|null|\\N)$/;
/** What a spreadsheet leaves of a long id or secret that is all digits. */
const ROUNDED = /^\d([.,]\d+)?E\+[1-9]\d$/;

interface Header {
  index: number;
  delimiter: string;
}

function findHeader(lines: string[], keys: string[]): Header {
  for (const [index, line] of lines.slice(0, HEADER_WITHIN_LINES).entries()) {
    const hasKey = (delimiter: string): boolean =>
      line.split(delimiter).some((cell) => findName(keys, cell.replaceAll('"', '')));
    const delimiter = DELIMITERS.find(hasKey);
    if (delimiter) return { index, delimiter };
  }
  throw new CommandError(`The file has no header row with a column "${keys[0]}". Name the columns in its first line.`);
}

/** The cells of each row from the header on, with the line at which the row starts. */
function split(lines: string[], { index, delimiter }: Header): { line: number; cells: string[] }[] {
  const rows: { line: number; cells: string[] }[] = [];
  let line = index + 1;
  try {
    parse(lines.slice(index).join('\n'), {
      delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      trim: true,
      on_record(cells: string[], { lines: last }) {
        rows.push({ line, cells: cells.map((cell) => cell.trim()) });
        line = index + last + 1;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // Where the later rows start is unknown, and the parser's message would quote a cell.
    throw new CommandError(
      `The row at line ${line} has a stray or unclosed quote. Put the whole cell in quotes, and double each quote in it.`,
    );
  }
  return rows;
}

function fieldsOf(columns: (string | undefined)[], cells: string[]): Fields {
  const fields: Fields = {};
  for (const [index, cell] of cells.entries()) {
    const name = columns[index];
    if (cell === '') continue;
    if (!name)
      throw badInput(`cell ${index + 1}`, 'is under no heading. If a cell holds the separator, put it in quotes.');
    if (ROUNDED.test(cell)) {
      throw badInput(
        name,
        'was rounded by a spreadsheet to a form like 1.23E+15. Open the source again with that column as text.',
      );
    }
    fields[name] = NULL.test(cell) ? null : cell;
  }
  return fields;
}

/** The rows under the header, which must have one of the columns `keys` and only `names`. An empty cell is left out. */
export function readCsv(
  lines: string[],
  names: string[],
  keys: string[],
  problems: Problem[],
): { origin: string; fields: Fields }[] {
  const [header, ...rows] = split(lines, findHeader(lines, keys));
  const headings = header!.cells;
  const columns = headings.map((heading) => findName(names, heading));
  const mistakes = headings.flatMap((heading, index) => {
    if (!columns[index]) return heading ? unknownName(names, heading).message : [];
    return columns.indexOf(columns[index]) < index ? `${heading}: is given twice. Keep one.` : [];
  });
  problems.push(...mistakes.map((message) => ({ origin: `line ${header!.line}`, message })));
  if (mistakes.length > 0) return [];
  // Files that were joined repeat the header.
  const isData = (cells: string[]): boolean => cells.some((cell, index) => cell !== '' && cell !== headings[index]);
  return rows
    .filter(({ cells }) => isData(cells))
    .flatMap(({ line, cells }) =>
      attempt(problems, `line ${line}`, () => ({ origin: `line ${line}`, fields: fieldsOf(columns, cells) })),
    );
}
