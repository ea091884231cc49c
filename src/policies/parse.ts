import { getNodeValue, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { badInput } from '../base/errors.ts';

const MAX_DEPTH = 32;

const CAUSES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'this is not JSON; put keys and text in straight double quotes, as in "timeout": "10s"',
  PropertyNameExpected: 'a key is due here; add one in double quotes, or remove the comma before',
  ValueExpected: 'a value is due here',
  CommaExpected: 'a comma is missing before this',
  ColonExpected: 'a colon is missing before this',
  CloseBraceExpected: 'a "}" is missing',
  CloseBracketExpected: 'a "]" is missing',
  EndOfFileExpected: 'there is more after the end of the policy',
  UnexpectedEndOfString: 'a closing quote is missing',
  InvalidCommentToken: 'JSON has no comments; remove this one',
};

/** Reads the JSON of a definition, naming the line of a mistake. A file may have comments and trailing commas. */
export function parseDefinition(field: string, text: string, { isFile = false } = {}): unknown {
  const json = text.replace(/^\uFEFF/, '');
  const options = { disallowComments: !isFile, allowTrailingComma: isFile };
  const refuse = (line: number, column: number, cause: string): never => {
    throw badInput(field, `line ${line + 1}, column ${column + 1}: ${cause}`);
  };
  /** The keys so far of each object or array that is open. */
  const open: Set<string>[] = [];
  const begin = (_offset: number, _length: number, line: number, column: number): void => {
    if (open.push(new Set()) > MAX_DEPTH) refuse(line, column, `this is nested deeper than ${MAX_DEPTH} levels`);
  };
  const end = (): void => void open.pop();

  visit(
    json,
    {
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: end,
      onArrayEnd: end,
      onObjectProperty(key, _offset, _length, line, column) {
        const keys = open.at(-1)!;
        if (keys.has(key)) refuse(line, column, `the key ${JSON.stringify(key.slice(0, 64))} is given twice; keep one`);
        keys.add(key);
      },
      onError(code, _offset, _length, line, column) {
        const name = printParseErrorCode(code);
        refuse(line, column, CAUSES[name] ?? `this is not JSON (${name})`);
      },
    },
    options,
  );
  return getNodeValue(parseTree(json, [], options)!);
}
