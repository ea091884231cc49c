import type { GraphQLSchema } from 'graphql';
import { badInput } from '../../base/errors.ts';
import { isStorable } from '../../base/text.ts';
import { fieldsOf, type Resolve } from './fields.ts';

/** The path, within `value`, of the first text that Postgres would refuse or change. */
function unstorableIn(value: unknown): string | null {
  if (typeof value === 'string') return isStorable(value) ? null : '';
  if (typeof value !== 'object' || value === null) return null;
  for (const key in value) {
    const path = unstorableIn(value[key as keyof typeof value]);
    if (path !== null) return `${Array.isArray(value) ? `[${key}]` : `.${key}`}${path}`;
  }
  return null;
}

function checkingText(resolve: Resolve): Resolve {
  return (parent, args, context, info) => {
    const path = unstorableIn(args);
    if (path) throw badInput(path.slice(1), 'holds a NUL or half of a surrogate pair. Send valid Unicode text.');
    return resolve(parent, args, context, info);
  };
}

/** Makes every field refuse arguments whose text Postgres cannot store. */
export function checkArgumentText(schema: GraphQLSchema): void {
  for (const { field } of fieldsOf(schema)) {
    const step = field.subscribe ? 'subscribe' : 'resolve';
    if (field.args.length > 0) field[step] = checkingText(field[step]!);
  }
}
