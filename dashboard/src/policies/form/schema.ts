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
}

export type Values = Record<string, unknown>;

export interface FieldProps {
  /** The key under which the value is written. */
  name: string;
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

export function isScalar(schema: Schema): boolean {
  return branchesOf(schema).every((branch) => branch.type === 'string' || isNumeric(branch));
}

/** Text that is no number stays text, so that the server can say what is wrong with it. */
export function scalarOf(schema: Schema, text: string): unknown {
  if (text.trim() === '') return undefined;
  return branchesOf(schema).some(isNumeric) && Number.isFinite(Number(text)) ? Number(text) : text;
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
