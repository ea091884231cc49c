import { Ajv, MissingRefError, type AnySchema, type ErrorObject, type Options } from 'ajv';
import draft04 from 'ajv-draft-04';
import formats from 'ajv-formats';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { messageOf } from '../../base/errors.ts';

const MAX_PROBLEM_CHARS = 500;
const DEFAULT_DRAFT = '2020-12';

const DRAFTS: Record<string, { Validator: new (options: Options) => Ajv; metaSchema: string }> = {
  '2020-12': { Validator: Ajv2020, metaSchema: 'https://json-schema.org/draft/2020-12/schema' },
  '2019-09': { Validator: Ajv2019, metaSchema: 'https://json-schema.org/draft/2019-09/schema' },
  '07': { Validator: Ajv, metaSchema: 'http://json-schema.org/draft-07/schema' },
  // Draft 7 only added to it.
  '06': { Validator: Ajv, metaSchema: 'http://json-schema.org/draft-07/schema' },
  '04': { Validator: draft04.default, metaSchema: 'http://json-schema.org/draft-04/schema' },
};

/** Patterns in real schemas have escapes such as `\_`, which JavaScript refuses in Unicode mode. */
function regExp(pattern: string): RegExp {
  try {
    return new RegExp(pattern, 'u');
  } catch {
    return new RegExp(pattern);
  }
}

/** As the standard says, unknown keywords and formats are annotations. */
const OPTIONS: Options = {
  strict: false,
  logger: false,
  ownProperties: true,
  multipleOfPrecision: 6,
  code: { regExp: Object.assign(regExp, { code: 'regExp' }) },
};

/** One for each draft, since a meta-schema is slow to compile. */
const checkers = new Map<string, Ajv>();

/** Says where and how the value does not fit, or gives null. It never quotes a value. */
export type Validate = (value: unknown) => string | null;

function describe(errors: ErrorObject[]): string {
  // The errors of the branches of an `anyOf` come before its own.
  const problems = errors.map(({ instancePath, message, params }) => {
    const detail: unknown = params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues;
    return `${instancePath || 'the top level'} ${message}${detail ? ` (${JSON.stringify(detail)})` : ''}`;
  });
  return [...new Set(problems)].join('; ').slice(0, MAX_PROBLEM_CHARS).replaceAll('\0', '').toWellFormed();
}

function draftOf(schema: unknown): string {
  const declared = (schema as { $schema?: unknown } | null)?.$schema;
  if (declared === undefined) return DEFAULT_DRAFT;
  const name = /json-schema\.org\/(?:draft[-/]([\d-]+)\/)?schema#?$/.exec(String(declared));
  const draft = name && (name[1] ?? DEFAULT_DRAFT);
  if (draft && draft in DRAFTS) return draft;
  throw new Error(`its $schema is unknown. Name one of the drafts ${Object.keys(DRAFTS).join(', ')}.`);
}

/** Throws an error whose message says what is wrong with the schema, and the cure. It fetches nothing. */
export function compileSchema(schema: unknown): Validate {
  const draft = draftOf(schema);
  const { Validator, metaSchema } = DRAFTS[draft]!;
  if (!checkers.has(draft)) checkers.set(draft, new Validator(OPTIONS));
  const checker = checkers.get(draft)!;
  if (!checker.validate(metaSchema, schema)) {
    throw new Error(`by draft ${draft}, ${describe(checker.errors!)}. Mend that, or name another draft in $schema.`);
  }
  try {
    // A validator of its own, so that two schemas with one $id cannot meet.
    const ajv = formats.default(new Validator({ ...OPTIONS, meta: false, validateSchema: false }));
    const fits = ajv.compile(schema as AnySchema);
    if ('$async' in fits) throw new Error('$async is not supported');
    return (value) => {
      try {
        return fits(value) ? null : describe(fits.errors!);
      } catch (error) {
        return `the schema could not be applied (${messageOf(error)})`;
      }
    };
  } catch (error) {
    const cure = error instanceof MissingRefError ? 'Nothing is fetched: put what it needs under $defs.' : 'Mend that.';
    throw new Error(`${messageOf(error)}. ${cure}`, { cause: error });
  }
}
