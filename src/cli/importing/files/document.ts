import { isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { CommandError } from '../../shared/errors.ts';
import { nameOfInput, readText } from '../../shared/input.ts';
import { Numeral, type Value } from './values.ts';

export interface Document {
  root: Value;
  /** Such as `line 12`, for the value at the end of these keys. */
  originOf(...keys: (string | number)[]): string;
}

/** The parser's own messages may quote the file, and with it a secret. */
const CAUSES: Record<string, string> = {
  DUPLICATE_KEY: 'a key is given twice. Keep one',
  MULTIPLE_DOCS: 'a second document starts. Join the two, without the ---',
  TAB_AS_INDENT: 'a tab is used to indent. Use spaces',
  TAG_RESOLVE_FAILED: 'a value starts with "!". Put it in quotes',
  BAD_ALIAS: 'a value starts with "*" or "&", and names no anchor. Put it in quotes',
  MISSING_CHAR: 'a closing quote, comma, colon or dash is missing',
};
const ANY_CAUSE = 'this is not YAML or JSON. Check the indentation, and put text that has punctuation in quotes';

/** Reads YAML, of which JSON is a part. */
export async function readDocument(path: string): Promise<Document> {
  const lineCounter = new LineCounter();
  const text = (await readText(path)).replace(/\r+\n?/g, '\n');
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, schema: 'core' });
  const refuse = (offset: number, code: string): never => {
    const { line, col } = lineCounter.linePos(offset);
    throw new CommandError(`Line ${line}, column ${col} of ${nameOfInput(path)}: ${CAUSES[code] ?? ANY_CAUSE}.`);
  };
  const [mistake] = [...document.errors, ...document.warnings];
  if (mistake) refuse(mistake.pos[0], mistake.code);
  const anchors = new Map<string, unknown>();
  visit(document, {
    Alias(_, { source, range }, ancestors) {
      if (!anchors.has(source) || ancestors.some((node) => node === anchors.get(source)))
        refuse(range![0], 'BAD_ALIAS');
    },
    Value(role, node) {
      if (node.anchor) anchors.set(node.anchor, node);
      if (!isScalar(node) || typeof node.value !== 'number') return;
      node.value = role === 'key' ? node.source : new Numeral(node.source!, node.value);
    },
  });
  return {
    // Hundreds of webhooks may share one anchor.
    root: document.toJS({ maxAliasCount: 1_000_000 }) as Value,
    originOf(...keys) {
      const node = document.getIn(keys, true);
      return isNode(node) ? `line ${lineCounter.linePos(node.range![0]).line}` : keys.join('.');
    },
  };
}
