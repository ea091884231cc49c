import { Field, ID, ObjectType } from 'type-graphql';

@ObjectType('PortalLink', { description: 'A short-lived link to the pages of one tenant.' })
export class PortalLinkType {
  @Field(() => ID, { description: 'Give it to `revokeApiKey` to end the link early.' })
  id!: string;

  @Field(() => String, {
    description: 'Link to it, or show it in a frame. It holds the token and is never shown again.',
  })
  url!: string;

  @Field(() => String, { description: 'Works as an API key, for pages of your own.' })
  token!: string;

  @Field(() => Date, { description: 'When it stops working.' })
  expiresAt!: Date;
}
