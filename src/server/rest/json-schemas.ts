import {
  getNullableType,
  isEnumType,
  isListType,
  isNonNullType,
  isObjectType,
  isScalarType,
  type GraphQLEnumType,
  type GraphQLInputObjectType,
  type GraphQLObjectType,
  type GraphQLType,
} from 'graphql';
import { shownFields } from './shapes.ts';

interface Member {
  name: string;
  type: GraphQLType;
  description?: string | null;
  defaultValue?: unknown;
}

/** Any other scalar is a string. */
const SCALARS: Record<string, object> = {
  Int: { type: 'integer' },
  Float: { type: 'number', format: 'double' },
  Boolean: { type: 'boolean' },
  DateTime: { type: 'string', format: 'date-time' },
  Duration: { type: 'string', example: '1h30m' },
  JSONText: {},
};

export function isRequired({ type, defaultValue }: Member): boolean {
  return isNonNullType(type) && defaultValue === undefined;
}

export function reference(name: string): object {
  return { $ref: `#/components/schemas/${name}` };
}

/** Turns GraphQL types into the schemas of OpenAPI 3.0, and collects those that have a name. */
export class JsonSchemas {
  readonly named: Record<string, object> = {};

  of(wrapped: GraphQLType): object {
    const type = getNullableType(wrapped);
    if (isListType(type)) return { type: 'array', items: this.of(type.ofType) };
    if (isScalarType(type)) return SCALARS[type.name] ?? { type: 'string' };
    this.named[type.name] ??= this.define(type as GraphQLEnumType | GraphQLObjectType | GraphQLInputObjectType);
    return reference(type.name);
  }

  objectOf(members: Member[]): object {
    const required = members.filter(isRequired).map(({ name }) => name);
    const properties = Object.fromEntries(members.map((member) => [member.name, this.propertyOf(member)]));
    return { type: 'object', properties, ...(required.length > 0 && { required }) };
  }

  private define(type: GraphQLEnumType | GraphQLObjectType | GraphQLInputObjectType): object {
    const description = type.description ?? undefined;
    if (!isEnumType(type))
      return {
        description,
        ...this.objectOf(isObjectType(type) ? shownFields(type) : Object.values(type.getFields())),
      };
    const values = type.getValues();
    const meanings = values.map((value) => `- \`${value.name}\`: ${value.description}`);
    return {
      description: [description, '', ...meanings].join('\n'),
      type: 'string',
      enum: values.map(({ name }) => name),
    };
  }

  private propertyOf({ type, description }: Member): object {
    const schema = this.of(type);
    // OpenAPI 3.0 ignores whatever stands beside a $ref.
    return {
      ...('$ref' in schema ? { allOf: [schema] } : schema),
      description,
      ...(!isNonNullType(type) && { nullable: true }),
    };
  }
}
