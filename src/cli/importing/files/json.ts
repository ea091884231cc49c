import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { badInput } from '../../../base/errors.ts';
import { Numeral, type Value } from './values.ts';

/** Unlike `JSON.parse`, it rounds no number, and its refusal quotes none of the text, which may hold a secret. */
export function parseJson(field: string, text: string): Value {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { disallowComments: true });
  if (errors[0]) {
    const cause = printParseErrorCode(errors[0].error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    throw badInput(field, `is not JSON (${cause} at character ${errors[0].offset + 1}). Write one whole JSON value.`);
  }
  const valueOf = ({ type, value, children = [], offset, length }: Node): Value => {
    if (type === 'number') return new Numeral(text.slice(offset, offset + length), value as number);
    if (type === 'array') return children.map(valueOf);
    if (type !== 'object') return value as Value;
    const members = new Map<string, Value>();
    for (const member of children) {
      const [key, content] = member.children as [Node & { value: string }, Node];
      if (members.has(key.value)) throw badInput(field, `has "${key.value}" twice. Keep one.`);
      members.set(key.value, valueOf(content));
    }
    return Object.fromEntries(members);
  };
  return valueOf(root!);
}
