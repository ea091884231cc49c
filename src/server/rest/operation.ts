import { coerceInputValue, execute, getNullableType, GraphQLInputObjectType, isInputObjectType } from 'graphql';
import { badInput } from '../../base/errors.ts';
import type { Context } from '../../resolvers/context.ts';
import { schema } from '../../resolvers/index.ts';
import { BODY, parseJson } from '../admission.ts';
import type { OperationLimits } from '../operation-limits.ts';
import type { Route } from './routes.ts';
import { parametersOf, selectionOf, takeJsonAsWritten, withPlainJson, type Field, type Parameter } from './shapes.ts';

type Values = Record<string, unknown>;

/** The GraphQL operation behind a route, and where in a request each of its arguments is found. */
export class Operation {
  readonly field: Field;
  readonly inPath: Parameter[];
  readonly inQuery: Parameter[];
  /** Has no fields if the route takes no body. */
  readonly bodyType: GraphQLInputObjectType;
  private readonly source: string;

  constructor(readonly route: Route) {
    const { method, path, field: name } = route;
    const [kind, root] = method === 'GET' ? ['query', schema.getQueryType()] : ['mutation', schema.getMutationType()];
    const { args } = (this.field = root!.getFields()[name]!);
    const parameters = args.flatMap(parametersOf);
    this.inPath = parameters.filter((one) => path.split('/').includes(`:${one.name}`));
    const others = parameters.filter((one) => !this.inPath.includes(one));
    const hasBody = method === 'PUT' || method === 'POST';
    this.inQuery = hasBody ? [] : others;
    this.bodyType = new GraphQLInputObjectType({
      name: `${name[0]!.toUpperCase()}${name.slice(1)}Request`,
      fields: Object.fromEntries(hasBody ? others.map((one) => [one.name, { ...one, astNode: null }]) : []),
    });
    // A variable that may be left out cannot be declared non-null, even where its argument is.
    const variables = args.map(
      (one) => `$${one.name}: ${String(one.defaultValue ? getNullableType(one.type) : one.type)}`,
    );
    const uses = args.map((one) => `${one.name}: $${one.name}`);
    this.source = `${kind} (${variables.join()}) { ${name}(${uses.join()}) ${selectionOf(this.field)} }`;
  }

  /** No body is the same as `{}`. */
  readBody(text: string): Values {
    const values = (text.trim() ? parseJson(text) : {}) as Values;
    if (typeof values !== 'object' || values === null || Array.isArray(values))
      throw badInput(BODY, 'is not a JSON object. Send one.');
    takeJsonAsWritten(this.bodyType, text, values);
    coerceInputValue(values, this.bodyType, (path, _value, { message }) => {
      const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
      throw badInput(steps.join('').slice(1) || BODY, message);
    });
    return values;
  }

  /** Runs through the schema, so the field's scope, checks, masking and limits all apply. Throws its first error. */
  async run(context: Context, limits: OperationLimits, values: Values): Promise<unknown> {
    const variableValues = this.variablesOf(values);
    const document = limits.parse(this.source, variableValues);
    await context.answer!.reserveFields(limits.costOf(document));
    const { data, errors } = await execute({ schema, document, variableValues, contextValue: context });
    if (errors) throw errors[0]!.originalError ?? errors[0]!;
    return withPlainJson(this.field, data![this.field.name]);
  }

  private variablesOf(values: Values): Values {
    const given = (parameters: readonly Parameter[]): Values =>
      Object.fromEntries(parameters.filter(({ name }) => name in values).map(({ name }) => [name, values[name]]));
    const objects = this.field.args.filter(({ type }) => isInputObjectType(getNullableType(type)));
    return {
      ...given(this.field.args),
      ...Object.fromEntries(objects.map((argument) => [argument.name, given(parametersOf(argument))])),
    };
  }
}
