import { distance } from 'fastest-levenshtein';
import { messageOf } from '../../base/errors.ts';
import { unguarded } from './guard.ts';
import { linearPattern, parsePattern } from './pattern.ts';
import { APPLICATORS, isObject, SCHEMA_MAPS, subschemasOf } from './subschemas.ts';

const SHOWN_CHARS = 100;
/** From this length on, two wrong letters still leave a keyword recognisable. */
const LONG_KEYWORD_CHARS = 8;

/** Of every draft, and of OpenAPI. */
const KEYWORDS = [
  ...APPLICATORS,
  ...SCHEMA_MAPS,
  ...['$schema', '$id', 'id', '$ref', '$anchor', '$dynamicRef', '$dynamicAnchor', '$recursiveRef', '$recursiveAnchor'],
  ...['$vocabulary', '$comment', 'title', 'description', 'default', 'deprecated', 'readOnly', 'writeOnly', 'examples'],
  ...['type', 'enum', 'const', 'multipleOf', 'minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'],
  ...['minLength', 'maxLength', 'pattern', 'format', 'contentEncoding', 'contentMediaType', 'minItems', 'maxItems'],
  ...['uniqueItems', 'minContains', 'maxContains', 'minProperties', 'maxProperties', 'required', 'dependentRequired'],
  ...['nullable', 'discriminator', 'example', 'externalDocs', 'xml'],
];
/** Near a keyword, but written on purpose. */
const ANNOTATION = /^x-|^_|^comments?$/i;

function isNear(word: string, keyword: string): boolean {
  if (keyword.length < 4) return word === keyword;
  const edits = distance(word, keyword);
  if (edits !== 2) return edits < 2;
  const isSwap = [...word].sort().join() === [...keyword].sort().join();
  return isSwap || keyword.length >= LONG_KEYWORD_CHARS;
}

function keywordMeantBy(name: string): string | undefined {
  if (KEYWORDS.includes(name) || ANNOTATION.test(name)) return undefined;
  const word = name.toLowerCase();
  const near = KEYWORDS.filter((keyword) => isNear(word, keyword.toLowerCase()));
  return near.sort((a, b) => distance(word, a.toLowerCase()) - distance(word, b.toLowerCase()))[0];
}

function checkPattern(source: string, place: string): void {
  const regExp = parsePattern(source);
  try {
    linearPattern(regExp, unguarded);
  } catch (error) {
    throw new Error(
      `the pattern ${JSON.stringify(source.slice(0, SHOWN_CHARS))} at ${place} cannot be matched without backtracking: ` +
        `${messageOf(error).slice(0, SHOWN_CHARS)}. Write it without; "allOf" and "not" combine patterns, and "maxLength" limits a length.`,
      { cause: error },
    );
  }
}

/** Throws at what a new schema may not have, although a stored one that has it still works. */
export function lintSchema(root: unknown): void {
  for (const [schema, path] of subschemasOf(root)) {
    const place = path || 'the top level';
    for (const name of Object.keys(schema)) {
      const meant = keywordMeantBy(name);
      if (!meant) continue;
      const cure = `Did you mean "${meant}"? To keep it as a note, name it "x-${name}".`;
      throw new Error(`"${name}" at ${place} is not a keyword, and would be ignored. ${cure}`);
    }
    if (typeof schema.pattern === 'string') checkPattern(schema.pattern, place);
    if (!isObject(schema.patternProperties)) continue;
    for (const source of Object.keys(schema.patternProperties)) checkPattern(source, `${path}/patternProperties`);
  }
}
