import type { GraphQLSchema } from 'graphql';
import { countAnswerText } from './answer-text.ts';
import { checkArgumentText } from './argument-text.ts';
import { limitEnumValues } from './enum-values.ts';
import { narrowPortalLinks } from './portal.ts';
import { throttleFields } from './throttle.ts';

/** Adds the checks that hold for the whole schema, so that no resolver has to remember them. */
export function addGuards(schema: GraphQLSchema): GraphQLSchema {
  narrowPortalLinks(schema);
  checkArgumentText(schema);
  countAnswerText(schema);
  throttleFields(schema);
  limitEnumValues(schema);
  return schema;
}
