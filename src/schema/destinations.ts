import { Field, InputType, ObjectType } from 'type-graphql';
import { JSONText } from './scalars.ts';

const USE = 'The name of a destination module, such as `sqs`.';

@ObjectType('Destination', { description: 'Where a webhook sends, in place of a URL.' })
export class DestinationType {
  @Field(() => String, { description: USE })
  use!: string;

  @Field(() => JSONText, {
    description: 'As written, with secrets masked. Null without WEBHOOKS_WRITE.',
    nullable: true,
  })
  options!: string | null;
}

@InputType({ description: 'Where a webhook sends, in place of a URL.' })
export class DestinationInput {
  @Field(() => String, { description: USE })
  use!: string;

  @Field(() => JSONText, {
    description:
      "An object that fits the module's `optionsSchema`. It replaces all stored options; `****` keeps a secret, unless the server changes.",
    nullable: true,
  })
  options?: string | null;
}

@ObjectType('DestinationModule', { description: 'A kind of destination.' })
export class DestinationModuleType {
  @Field(() => String, { description: 'What a destination writes after `use`.' })
  name!: string;

  @Field(() => String, { description: 'What it sends to.', nullable: true })
  description!: string | null;

  @Field(() => Boolean, { description: 'False for one from the config file.' })
  isBuiltIn!: boolean;

  @Field(() => Boolean, { description: 'Whether a key confined to a tenant may choose it.' })
  isForTenants!: boolean;

  @Field(() => JSONText, { description: 'The JSON Schema of its options. A secret one is `writeOnly`.' })
  optionsSchema!: string;
}
