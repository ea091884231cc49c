import { ID, ObjectType } from 'type-graphql';
import { Has } from './fields.ts';

@ObjectType('PortalLink', { description: 'A short-lived link to the pages of one tenant.' })
export class PortalLinkType {
  @Has(() => ID, 'Give it to `revokeApiKey` to end the link early.') id!: string;
  @Has(() => String, 'Link to it, or show it in a frame. It holds the token and is never shown again.') url!: string;
  @Has(() => String, 'Works as an API key, for pages of your own.') token!: string;
  @Has(() => Date, 'When it stops working.') expiresAt!: Date;
}
