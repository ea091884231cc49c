import { ObjectType } from 'type-graphql';
import { Has } from './fields.ts';

@ObjectType('Settings', { description: 'What all processes of this service share.' })
export class SettingsType {
  @Has(() => Boolean, 'While true, events are stored and queued, and nothing is sent.') isPaused!: boolean;
  @Has(() => String, 'The name of the policy for every tenant and webhook that has none of its own.')
  defaultPolicy!: string;
}
