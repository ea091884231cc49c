import { joinDurations, splitDurations } from '../../text/durations.ts';
import { parseNumber } from '../../text/numbers.ts';

/** As much of JSON Schema as the form understands. A value of any other shape is edited as JSON. */
export interface Schema {
  type?: string;
  description?: string;
  format?: string;
  default?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  /** A secret, which the API shows masked. */
  writeOnly?: boolean;
}

export type Values = Record<string, unknown>;

export interface FieldProps {
  /** The key under which the value is written. */
  name: string;
  /** The field that the server names in an error about it. */
  path?: string;
  schema: Schema;
  value: unknown;
  /** Undefined leaves the key out. */
  onChange: (value: unknown) => void;
  isRequired?: boolean;
  /** Its label and description are already shown above it. */
  isBare?: boolean;
}

const branchesOf = (schema: Schema): Schema[] => schema.anyOf ?? [schema];

export function isNullable(schema: Schema): boolean {
  return branchesOf(schema).some(({ type }) => type === 'null');
}

export function withoutNull(schema: Schema): Schema {
  const rest = branchesOf(schema).filter(({ type }) => type !== 'null');
  return { ...(rest.length === 1 ? rest[0] : { anyOf: rest }), description: schema.description };
}

const isNumeric = ({ type }: Schema): boolean => type === 'number' || type === 'integer';
const takesNumbers = (schema: Schema): boolean => branchesOf(schema).some(isNumeric);

export function isDuration({ format }: Schema): boolean {
  return format === 'duration-text';
}

export function isScalar(schema: Schema): boolean {
  return branchesOf(schema).every((branch) => branch.type === 'string' || isNumeric(branch));
}

/** Text that is no number stays text, so that the server can say what is wrong with it. */
export function scalarOf(schema: Schema, text: string): unknown {
  if (text.trim() === '') return undefined;
  return takesNumbers(schema) ? (parseNumber(text) ?? text) : text;
}

/** Commas separate the items. So do spaces, unless the items are free text. */
export function listOf(items: Schema, text: string): unknown[] {
  if (isDuration(items)) return splitDurations(text);
  return text.split(takesNumbers(items) ? /[,\s]/ : ',').flatMap((part) => scalarOf(items, part.trim()) ?? []);
}

export function listText(items: Schema, list: unknown): string {
  const texts = [list].flat().map(String);
  return isDuration(items) ? joinDurations(texts) : texts.join(', ');
}

export function isValues(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function withValue(values: Values, name: string, value: unknown): Values {
  return Object.fromEntries(Object.entries({ ...values, [name]: value }).filter(([, each]) => each !== undefined));
}

/** Undefined for text that is not JSON. */
export function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
