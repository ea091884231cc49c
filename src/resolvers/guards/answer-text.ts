import { defaultFieldResolver, type GraphQLSchema } from 'graphql';
import { fieldsOf, type Resolve } from './fields.ts';

function counted(resolve: Resolve): Resolve {
  return (parent, args, context, info) => {
    const count = (text: unknown): unknown => {
      if (typeof text === 'string') context.answer?.addText(text);
      return text;
    };
    const value = resolve(parent, args, context, info);
    return value instanceof Promise ? value.then(count) : count(value);
  };
}

/** Makes every text field count towards the limit on the size of an answer. */
export function countAnswerText(schema: GraphQLSchema): void {
  for (const { field } of fieldsOf(schema)) {
    if (/^(String|JSONText)!?$/.test(String(field.type)))
      field.resolve = counted(field.resolve ?? defaultFieldResolver);
  }
}
