import { GraphQLID, GraphQLInputObjectType, GraphQLNonNull, GraphQLString } from 'graphql';
import { badInput } from '../../../base/errors.ts';
import type { CreateWebhookInput } from '../../../client/generated/schema.ts';
import type { Hookwright } from '../../../client/index.ts';
import { CommandError } from '../../shared/errors.ts';
import { nameOfInput } from '../../shared/input.ts';
import type { DesiredState, Entry, Problem } from '../state.ts';
import { readDocument } from './document.ts';
import { attempt, fetchInputTypes, findName, readInput, unknownName } from './inputs.ts';
import { isFields, jsonOf, mapFields, type Value } from './values.ts';

type Environment = Record<string, string | undefined>;

const SECTIONS = ['eventTypes', 'policies', 'tenants', 'webhooks'];
/** With a second `$` before it, it is plain text. */
const VARIABLE = /\$(\$?)\{(\w+)\}/g;

function expand(field: string, value: Value, env: Environment): Value {
  if (Array.isArray(value)) return value.map((item) => expand(field, item, env));
  if (isFields(value)) return mapFields(value, (member) => expand(field, member, env));
  if (typeof value !== 'string') return value;
  return value.replace(VARIABLE, (text, escape: string, name: string) => {
    if (escape) return text.slice(1);
    if (env[name]) return env[name];
    throw badInput(
      field,
      `the environment variable ${name} is empty or not set. Set it, or write $${text} for that text.`,
    );
  });
}

function readWebhook(
  type: GraphQLInputObjectType,
  value: Value,
  env: Environment,
): Omit<Entry<CreateWebhookInput>, 'origin'> {
  const written: Record<string, string> = {};
  const expandField = (member: Value, name: string): Value => {
    const text = typeof member === 'string' ? member : jsonOf(member);
    if (text.match(VARIABLE)) written[findName(Object.keys(type.getFields()), name) ?? name] = text;
    return expand(name, member, env);
  };
  return { input: readInput(type, isFields(value) ? mapFields(value, expandField) : value), written };
}

function tenantEntryType(settings: GraphQLInputObjectType): GraphQLInputObjectType {
  const fields = {
    id: { type: new GraphQLNonNull(GraphQLID) },
    ...settings.toConfig().fields,
    policy: { type: GraphQLString },
  };
  return new GraphQLInputObjectType({ name: 'TenantEntry', fields });
}

/** The file of `hookwright apply`. */
export async function readStateFile(client: Hookwright, path: string, env: Environment): Promise<DesiredState> {
  const { root, originOf } = await readDocument(path);
  if (!isFields(root)) throw new CommandError(`${nameOfInput(path)} must have one or more of ${SECTIONS.join(', ')}.`);
  const typeOf = await fetchInputTypes(client);
  const problems: Problem[] = [];
  // Keys that start with "x-" are a place for YAML anchors.
  for (const key of Object.keys(root).filter((key) => !SECTIONS.includes(key) && !key.startsWith('x-'))) {
    problems.push({ origin: originOf(key), message: unknownName(SECTIONS, key).message });
  }
  // A heading with nothing under it is refused too: read as "none", a file that was cut short would prune everything.
  const misshapen = (section: string, shape: string): undefined => {
    if (section in root)
      problems.push({ origin: originOf(section), message: `${section}: must be ${shape} for none.` });
  };
  const list = <Read>(section: string, read: (value: Value) => Read): (Read & { origin: string })[] | undefined => {
    const values = root[section];
    if (!Array.isArray(values)) return misshapen(section, 'a list, or []');
    return values.flatMap((value, index) => {
      const origin = originOf(section, index);
      return attempt(problems, origin, () => ({ origin, ...read(value) }));
    });
  };
  const tenantType = tenantEntryType(typeOf('TenantInput'));
  return {
    eventTypes: list('eventTypes', (value) => ({ input: readInput(typeOf('SaveEventTypeInput'), value) })),
    policies: isFields(root.policies)
      ? Object.entries(root.policies).map(([name, definition]) => ({
          origin: originOf('policies', name),
          input: { name, definition: jsonOf(definition) },
        }))
      : misshapen('policies', 'names, each with its definition, or {}'),
    tenants: list('tenants', (value) => ({ input: readInput(tenantType, value) })),
    webhooks: list('webhooks', (value) => readWebhook(typeOf('CreateWebhookInput'), value, env)),
    problems,
  };
}
