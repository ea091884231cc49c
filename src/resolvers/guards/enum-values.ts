import { GraphQLError, isEnumType, isIntrospectionType, type GraphQLEnumType, type GraphQLSchema } from 'graphql';
import { MAX_NAME_CHARS } from '../../base/limits.ts';

function refuseLongValues(type: GraphQLEnumType): void {
  const [parseValue, parseLiteral] = [type.parseValue.bind(type), type.parseLiteral.bind(type)];
  function check(chars: number): void {
    if (chars <= MAX_NAME_CHARS) return;
    const names = type.getValues().map(({ name }) => name);
    throw new GraphQLError(`Enum "${type.name}" has no such value. Give one of ${names.join(', ')}.`);
  }
  type.parseValue = (value): unknown => {
    check(JSON.stringify(value).length);
    return parseValue(value);
  };
  type.parseLiteral = (node, variables): unknown => {
    check(node.loc ? node.loc.end - node.loc.start : 0);
    return parseLiteral(node, variables);
  };
}

/** Refuses a huge value for an enum early. graphql would spend long comparing it with each name, to suggest a spelling. */
export function limitEnumValues(schema: GraphQLSchema): void {
  for (const type of Object.values(schema.getTypeMap())) {
    if (isEnumType(type) && !isIntrospectionType(type)) refuseLongValues(type);
  }
}
