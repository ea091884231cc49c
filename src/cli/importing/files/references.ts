import { basename, dirname, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { badInput } from '../../../base/errors.ts';
import { APPLICATORS, SCHEMA_MAPS } from '../../../filters/index.ts';
import { readDocument } from './document.ts';
import { isFields, type Fields, type Value } from './values.ts';

/** A value, and the file against which its references are read. */
export interface Located<Content = Value> {
  value: Content;
  file: string;
}

/** OpenAPI 3.0 has a flag beside the bound, where JSON Schema now has the bound itself. */
const BOUNDS = { exclusiveMinimum: 'minimum', exclusiveMaximum: 'maximum' };

/** An `$id` would misdirect the rewritten references, and what is used of `$defs` is copied like any other target. */
const DROPPED = ['$id', '$schema', '$defs'];

function withCurrentKeywords(schema: Fields): Fields {
  const current = Object.fromEntries(Object.entries(schema).filter(([name]) => !DROPPED.includes(name)));
  for (const [flag, bound] of Object.entries(BOUNDS)) {
    if (typeof schema[flag] !== 'boolean') continue;
    delete current[flag];
    if (!schema[flag] || schema[bound] === undefined) continue;
    current[flag] = schema[bound];
    delete current[bound];
  }
  return current;
}

/** Follows the `$ref`s of an OpenAPI document, within it and into other files. It fetches nothing. */
export class References {
  private readonly roots: Map<string, Value>;

  constructor({ file, value }: Located) {
    this.roots = new Map([[file, value]]);
  }

  /** What a chain of references ends in. Fields beside a `$ref` take the place of its target's. */
  async follow({ value, file }: Located<Value | undefined>, seen: Value[] = []): Promise<Located<Fields>> {
    if (!isFields(value)) return { value: {}, file };
    const { $ref, ...own } = value;
    if (typeof $ref !== 'string') return { value, file };
    if (seen.includes(value)) throw badInput('$ref', `"${$ref}" leads back to itself. Point it at a definition.`);
    const target = await this.follow(await this.find($ref, file), [...seen, value]);
    return { ...target, value: { ...target.value, ...own } };
  }

  /** A schema that stands alone: all that it refers to is under its `$defs`, so it may be recursive. */
  async bundle(schema: Located): Promise<Value> {
    const names = new Map<Value, string>();
    const definitions = new Map<string, Value>();
    const define = async (reference: string, from: string): Promise<string> => {
      const target = await this.find(reference, from);
      if (!names.has(target.value)) {
        const stem = basename(reference).replace(/[^\w.-]/g, '_');
        const name = definitions.has(stem) ? `${stem}-${definitions.size}` : stem;
        names.set(target.value, name);
        // The name is taken before the copy is made, which may need others.
        definitions.set(name, null).set(name, await copy(target));
      }
      return `#/$defs/${names.get(target.value)}`;
    };
    const copyEach = async (
      fields: Fields,
      copyOne: (value: Value, name: string) => Promise<Value> | Value,
    ): Promise<Fields> => {
      const members: [string, Value][] = [];
      for (const [name, value] of Object.entries(fields)) members.push([name, await copyOne(value, name)]);
      return Object.fromEntries(members);
    };
    const copy = async ({ value, file }: Located): Promise<Value> => {
      const inner = (value: Value): Promise<Value> => copy({ value, file });
      if (Array.isArray(value)) return Object.values(await copyEach(Object.fromEntries(value.entries()), inner));
      if (!isFields(value)) return value;
      return copyEach(withCurrentKeywords(value), (member, keyword) => {
        if (keyword === '$ref' && typeof member === 'string') return define(member, file);
        if (SCHEMA_MAPS.includes(keyword) && isFields(member)) return copyEach(member, inner);
        return APPLICATORS.includes(keyword) ? inner(member) : member;
      });
    };
    const { value, file } = schema;
    const isOnlyReference = isFields(value) && typeof value.$ref === 'string' && Object.keys(value).length === 1;
    const root = await copy(isOnlyReference ? await this.find(value.$ref as string, file) : schema);
    return isFields(root) && definitions.size > 0 ? { ...root, $defs: Object.fromEntries(definitions) } : root;
  }

  private async find(reference: string, from: string): Promise<Located> {
    const [path = '', pointer = ''] = reference.split('#');
    if (/^([a-z][a-z\d+.-]+:|\/\/)/i.test(path)) {
      throw badInput('$ref', `"${reference}" is a URL, which is not fetched. Save it as a file, and refer to that.`);
    }
    const file = path ? resolve(dirname(from), unescape(path)) : from;
    if (!this.roots.has(file)) this.roots.set(file, (await readDocument(file)).root);
    const [anchor, ...steps] = pointer.split('/');
    let value = anchor ? undefined : this.roots.get(file);
    for (const step of steps) {
      const name = unescape(step).replaceAll('~1', '/').replaceAll('~0', '~');
      value =
        (isFields(value) || Array.isArray(value)) && Object.hasOwn(value, name) ? (value as Fields)[name] : undefined;
    }
    if (value !== undefined) return { value, file };
    throw badInput('$ref', `"${reference}" leads nowhere. Give a path such as "#/components/schemas/Invoice".`);
  }
}
