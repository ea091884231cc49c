import { registerEnumType } from 'type-graphql';

/** `values` maps each value to its description. */
export function enumOf<Value extends string>(name: string, description: string, values: Record<Value, string>): object {
  const entries = Object.entries<string>(values);
  const members = Object.fromEntries(entries.map(([value]) => [value, value]));
  const valuesConfig = Object.fromEntries(entries.map(([value, text]) => [value, { description: text }]));
  registerEnumType(members, { name, description, valuesConfig });
  return members;
}
