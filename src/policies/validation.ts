import { closest, distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { badInput, messageOf } from '../base/errors.ts';

export type JsonSchema = Record<string, unknown>;
type Path = readonly PropertyKey[];

export const NAME = /^[a-z0-9][\w.-]{0,63}$/i;
export const NAME_RULE = 'must be 1 to 64 letters, digits, ".", "_" or "-", starting with a letter or digit';
const SHOWN_CHARS = 64;
const LISTED_CHOICES = 20;

/** `word` is not among `known`: suggests the nearest, or lists them when none is near. */
export function unknown(kind: string, word: string, known: string[]): string {
  const shown = word.slice(0, SHOWN_CHARS);
  const problem = `unknown ${kind} ${JSON.stringify(shown)}`;
  if (known.length === 0) return `${problem}; remove it`;
  const nearest = closest(shown, known);
  const isNear = distance(shown.toLowerCase(), nearest.toLowerCase()) <= Math.max(shown.length, nearest.length) / 2;
  return `${problem}; ${isNear ? `did you mean "${nearest}"?` : `use one of ${known.slice(0, LISTED_CHOICES).join(', ')}`}`;
}

export function fieldAt(path: Path): string {
  return z.core.toDotPath(path);
}

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'unrecognized_keys' && issue.inst instanceof z.ZodObject) {
    return unknown('key', issue.keys[0]!, Object.keys(issue.inst.shape));
  }
  if (issue.input === undefined) return 'is required';
  // Zod says only "Invalid input" of a union. The first choice is the usual one.
  if (issue.code === 'invalid_union') return issue.errors[0]?.[0]?.message;
  return undefined;
}

/** Parses, or throws a Refusal that names the path and the cause of one problem. */
export function check<Schema extends z.ZodType>(schema: Schema, value: unknown, path: Path): z.output<Schema> {
  let result;
  try {
    result = schema.safeParse(value, { error: wordIssue });
  } catch (error) {
    throw badInput(fieldAt(path), `could not be checked: ${messageOf(error)}`);
  }
  if (result.success) return result.data;
  // A misspelt key also leaves a required one missing, and the spelling is the cause.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]!;
  throw badInput(fieldAt([...path, ...issue.path]), issue.message);
}

/** A plain `z.object` would drop a misspelt option in silence. */
export function strictly(options: z.ZodType): z.ZodType {
  return options instanceof z.ZodObject && !options.def.catchall ? options.strict() : options;
}

export function inputJsonSchema(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
}

/** Freezes plain objects and arrays all the way down. */
export function deepFreeze<T>(value: T): T {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  // Instances, such as a RegExp, need their own state.
  if (!Array.isArray(value) && Object.prototype.toString.call(value) !== '[object Object]') return value;
  Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}
