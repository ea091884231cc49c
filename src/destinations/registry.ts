import { z } from 'zod';
import { SetupError } from '../base/errors.ts';
import { inputJsonSchema, NAME, NAME_RULE, strictly, unknown, type JsonSchema } from '../policies/validation.ts';
import type { DestinationModule } from './module.ts';
import { kafka } from './modules/kafka.ts';
import { poll } from './modules/poll.ts';
import { rabbitmq } from './modules/rabbitmq.ts';
import { sqs } from './modules/sqs.ts';

const BUILT_IN = [sqs, rabbitmq, kafka, poll] as DestinationModule[];

export interface DestinationOptions {
  /** Those of the config file; the built-in ones are always there. */
  destinations?: readonly DestinationModule[];
  /** The names that a key confined to a tenant may choose. */
  tenantDestinations?: readonly string[];
}

export interface DestinationDescription {
  name: string;
  description: string | null;
  isBuiltIn: boolean;
  isForTenants: boolean;
  /** A secret option is `writeOnly`. */
  optionsSchema: JsonSchema;
}

/** A config file may be JavaScript, or run without a type check. */
function problemOf({ name, options, secrets = [], addresses, connect }: Partial<DestinationModule>): string | null {
  if (typeof name !== 'string' || !NAME.test(name)) return `name ${NAME_RULE}`;
  if (!(options instanceof z.ZodObject)) return 'options must be a zod object, such as z.object({})';
  const stray = secrets.find((secret) => !Object.hasOwn(options.shape, secret));
  if (stray !== undefined) return `secrets has an ${unknown('option', stray, Object.keys(options.shape))}`;
  if (typeof addresses !== 'function') return 'addresses must be a function';
  return typeof connect === 'function' ? null : 'connect must be a function';
}

function optionsSchemaOf({ options, secrets = [] }: DestinationModule): JsonSchema {
  const schema = inputJsonSchema(options);
  const properties = schema.properties as Record<string, JsonSchema>;
  for (const name of secrets) properties[name] = { ...properties[name], writeOnly: true };
  return schema;
}

/** The kinds of destination: the built-in ones and the config file's. */
export class DestinationRegistry {
  private readonly modules = new Map<string, DestinationModule>();
  private readonly forTenants: readonly string[];

  constructor({ destinations = [], tenantDestinations = [poll.name] }: DestinationOptions = {}) {
    for (const [index, module] of [...BUILT_IN, ...destinations].entries()) {
      const isTaken = this.modules.has(module.name);
      const problem = isTaken ? `there is already a destination "${module.name}"; rename this one` : problemOf(module);
      if (problem) throw new SetupError(`destinations[${index - BUILT_IN.length}]: ${problem}`);
      this.modules.set(module.name, { ...module, options: strictly(module.options) as z.ZodObject });
    }
    const stray = tenantDestinations.find((name) => !this.modules.has(name));
    if (stray !== undefined) throw new SetupError(`tenantDestinations: ${unknown('destination', stray, this.names)}`);
    this.forTenants = tenantDestinations;
  }

  get names(): string[] {
    return [...this.modules.keys()];
  }

  find(name: string): DestinationModule | undefined {
    return this.modules.get(name);
  }

  isForTenants(name: string): boolean {
    return this.forTenants.includes(name);
  }

  describe(): DestinationDescription[] {
    return [...this.modules.values()].map((module, index) => ({
      name: module.name,
      description: module.description ?? null,
      isBuiltIn: index < BUILT_IN.length,
      isForTenants: this.isForTenants(module.name),
      optionsSchema: optionsSchemaOf(module),
    }));
  }
}
