import 'reflect-metadata';
import { Arg, Field, ID, registerEnumType } from 'type-graphql';

/* Decorators that cannot be used without a description. */

export type TypeThunk = NonNullable<Parameters<typeof Arg>[1]>;

type ParameterDecorator = ReturnType<typeof Arg>;

/** A field that is never null. */
export function Has(type: TypeThunk, description: string): PropertyDecorator {
  return Field(type, { description });
}

export function MayHave(type: TypeThunk, description: string): PropertyDecorator {
  return Field(type, { description, nullable: true });
}

/** An argument that must be given. */
export function Takes(name: string, type: TypeThunk, description: string): ParameterDecorator {
  return Arg(name, type, { description });
}

export function MayTake(name: string, type: TypeThunk, description: string): ParameterDecorator {
  return Arg(name, type, { description, nullable: true });
}

/** An argument that holds the id of a `thing`. */
export function IdOf(thing: string, name = 'id'): ParameterDecorator {
  return Takes(name, () => ID, `The id of the ${thing}.`);
}

/** `values` maps each value to its description. */
export function enumOf<Value extends string>(name: string, description: string, values: Record<Value, string>): object {
  const entries = Object.entries<string>(values);
  const members = Object.fromEntries(entries.map(([value]) => [value, value]));
  const valuesConfig = Object.fromEntries(entries.map(([value, text]) => [value, { description: text }]));
  registerEnumType(members, { name, description, valuesConfig });
  return members;
}
