import { Field, ObjectType } from 'type-graphql';

@ObjectType('Settings', { description: 'What all processes of this service share.' })
export class SettingsType {
  @Field(() => Boolean, { description: 'While true, events are stored and queued, and nothing is sent.' })
  isPaused!: boolean;

  @Field(() => String, { description: 'The name of the policy for every tenant and webhook that has none of its own.' })
  defaultPolicy!: string;
}
