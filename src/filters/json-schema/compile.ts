import { Ajv, MissingRefError, type AnySchema, type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import draft04 from 'ajv-draft-04';
import formats from 'ajv-formats';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { messageOf } from '../../base/errors.ts';
import { TooHeavy, unguarded, type Guard } from './guard.ts';
import { compareByLookup, dropErrorsOfContains, guardKeywords, honourNullable } from './keywords.ts';
import { lintSchema } from './lint.ts';
import { compilePattern } from './pattern.ts';

const MAX_PROBLEM_CHARS = 500;
const MAX_PROBLEMS = 50;
const ALL_ERRORS = { schemaChars: 100_000, cost: 500_000, ms: 20 };
const DEFAULT_DRAFT = '2020-12';

const DRAFTS: Record<string, { Validator: new (options: Options) => Ajv; metaSchema: string }> = {
  '2020-12': { Validator: Ajv2020, metaSchema: 'https://json-schema.org/draft/2020-12/schema' },
  '2019-09': { Validator: Ajv2019, metaSchema: 'https://json-schema.org/draft/2019-09/schema' },
  '07': { Validator: Ajv, metaSchema: 'http://json-schema.org/draft-07/schema' },
  // Draft 7 only added to it.
  '06': { Validator: Ajv, metaSchema: 'http://json-schema.org/draft-07/schema' },
  '04': { Validator: draft04.default, metaSchema: 'http://json-schema.org/draft-04/schema' },
};

/** As the standard says, unknown keywords and formats are annotations. */
const OPTIONS: Options = {
  strict: false,
  logger: false,
  ownProperties: true,
  multipleOfPrecision: 6,
  // A large definition would be compiled again for each `$ref` to it.
  inlineRefs: 8,
};

/** One for each draft, since a meta-schema is slow to compile. */
const checkers = new Map<string, Ajv>();

/** Says where and how the value does not fit, or gives null. It never quotes a value. */
export type Validate = (value: unknown) => string | null;

function describe(errors: ErrorObject[]): string {
  // The errors of the branches of an `anyOf` come before its own.
  const problems = errors.slice(0, MAX_PROBLEMS).map(({ instancePath, message, params }) => {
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

function addFormats(ajv: Ajv, guard: Guard): void {
  formats.default(ajv);
  // The one format whose check is not linear: it tries every colon with every later "@".
  const url = formats.default.get('url') as RegExp;
  ajv.addFormat('url', (text) => (guard(text.length * text.split(':').length), url.test(text)));
}

function compile(text: string, guard: Guard, allErrors: boolean): ValidateFunction {
  const schema: unknown = JSON.parse(text);
  const regExp = Object.assign((source: string) => compilePattern(source, guard), { code: 'compilePattern' });
  const code = { regExp, optimize: false };
  // Each schema gets its own Ajv instance, so that two with the same $id do not clash.
  const ajv = new DRAFTS[draftOf(schema)]!.Validator({
    ...OPTIONS,
    meta: false,
    validateSchema: false,
    allErrors,
    code,
  });
  addFormats(ajv, guard);
  compareByLookup(ajv);
  dropErrorsOfContains(ajv);
  honourNullable(ajv, schema);
  if (guard !== unguarded) guardKeywords(ajv, guard);
  const fits = ajv.compile(schema as AnySchema);
  if ('$async' in fits) throw new Error('$async is not supported');
  return fits;
}

/**
 * Looks for every error of a value that is known not to fit. That costs more than finding the first, so it has a small
 * budget of its own, and gives null when that is spent.
 */
function finderOfAllErrors(text: string): (value: unknown) => ErrorObject[] | null | undefined {
  let fits: ValidateFunction | null | undefined = text.length > ALL_ERRORS.schemaChars ? null : undefined;
  let spent = 0;
  let endsAt = Infinity;
  function guard(cost = 0): void {
    spent += cost;
    if (spent > ALL_ERRORS.cost || performance.now() > endsAt) throw new TooHeavy();
  }
  return (value) => {
    try {
      if (fits === undefined) {
        fits = null;
        fits = compile(text, guard, true);
      }
      [spent, endsAt] = [0, performance.now() + ALL_ERRORS.ms];
      return fits?.(value) === false ? fits.errors : null;
    } catch {
      return null;
    }
  };
}

/** For a schema that has passed `checkSchema`, in this version or an earlier one. It fetches nothing. */
export function compileSchema(text: string, guard: Guard): Validate {
  const fits = compile(text, guard, false);
  const allErrorsOf = finderOfAllErrors(text);
  return (value) => {
    try {
      return fits(value) ? null : describe(allErrorsOf(value) ?? fits.errors!);
    } catch (error) {
      if (error instanceof TooHeavy) throw error;
      return `the schema could not be applied (${messageOf(error)})`;
    }
  };
}

function checkerOf(draft: string): Ajv {
  if (!checkers.has(draft)) {
    const checker = new DRAFTS[draft]!.Validator(OPTIONS);
    compareByLookup(checker);
    checkers.set(draft, checker);
  }
  return checkers.get(draft)!;
}

/** Throws an error whose message says why the schema may not be saved, and the cure. */
export function checkSchema(text: string): void {
  const schema: unknown = JSON.parse(text);
  const draft = draftOf(schema);
  const checker = checkerOf(draft);
  if (!checker.validate(DRAFTS[draft]!.metaSchema, schema)) {
    throw new Error(`by draft ${draft}, ${describe(checker.errors!)}. Mend that, or name another draft in $schema.`);
  }
  try {
    compileSchema(text, unguarded);
  } catch (error) {
    const cure = error instanceof MissingRefError ? 'Nothing is fetched: put what it needs under $defs.' : 'Mend that.';
    throw new Error(`${messageOf(error)}. ${cure}`, { cause: error });
  }
  lintSchema(schema);
}
