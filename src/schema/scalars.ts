import { GraphQLError, GraphQLScalarType } from 'graphql';
import { GraphQLDateTime } from 'graphql-scalars';
import { formatDuration, parseDuration } from '../base/duration.ts';
import { messageOf } from '../base/errors.ts';

/** `parse` throws an Error that names the cause. It serves for variables and literals alike. */
function scalar<Value>(
  name: string,
  description: string,
  parse: (input: unknown) => Value,
  serialize: (value: Value) => unknown,
): GraphQLScalarType {
  const parseValue = (input: unknown): Value => {
    try {
      return parse(input);
    } catch (error) {
      throw new GraphQLError(messageOf(error), { extensions: { code: 'BAD_USER_INPUT' } });
    }
  };
  return new GraphQLScalarType({ name, description, parseValue, serialize: (value) => serialize(value as Value) });
}

export const DateTime = scalar(
  'DateTime',
  'A time with its offset, as in RFC 3339: `2027-01-31T09:30:00Z`. Answers are in UTC.',
  (input) => {
    try {
      return GraphQLDateTime.parseValue(String(input).trim());
    } catch {
      throw new Error('A time needs a valid date, a time of day and an offset, such as "2027-01-31T09:30:00Z".');
    }
  },
  (date) => date.toISOString(),
);

/** Resolvers take and give it as a number of milliseconds. */
export const Duration = scalar(
  'Duration',
  'A length of time such as `500ms`, `30s`, `2 minutes` or `1h30m`. A bare number is refused.',
  (input) => parseDuration(String(input)),
  formatDuration,
);

export const JSONText = scalar(
  'JSONText',
  'JSON held in a string, so that no parser on the way can round a number or reorder keys.',
  (input) => {
    if (typeof input === 'string') return input;
    throw new Error('JSONText is JSON held in a string. Send JSON.stringify(value), not the value itself.');
  },
  (text) => text,
);
