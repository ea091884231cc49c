import { Field, ID, Int, ObjectType } from 'type-graphql';
import type { PortalAction, PortalSection } from '../base/portal.ts';
import { enumOf } from './enums.ts';
import { connectionOf } from './paging.ts';

export const PortalSectionEnum = enumOf<PortalSection>('PortalSection', 'A part of the portal that can be hidden.', {
  OVERVIEW: 'The overview, and all figures and charts.',
  DELIVERIES: 'Deliveries with their attempts and payloads, and recoveries.',
  EVENTS: 'The list, feed and export of events. A delivery still shows the event that it sends.',
  EVENT_TYPES: 'The catalogue.',
  NOTICES: 'Notices.',
});

export const PortalActionEnum = enumOf<PortalAction>('PortalAction', 'A kind of change that a portal link may make.', {
  CREATE: 'Add a webhook, and see its secret that once.',
  EDIT: 'Change, enable and disable a webhook.',
  DELETE: 'Delete a webhook.',
  MANAGE_SECRETS: 'Reveal and rotate a signing secret, and make a poll token.',
  SEND_TEST: 'Send a test.',
  RESEND: 'Retry, replay, recover and cancel deliveries. Sending again enables a disabled webhook.',
});

@ObjectType('PortalAccess', { description: 'A portal link that works, without its token.' })
export class PortalAccessType {
  @Field(() => ID, { description: 'Give it to `revokeApiKey` to end the link.' })
  id!: string;

  @Field(() => [PortalSectionEnum], { description: 'What it does not show, by its own `hide` or by the settings.' })
  hidden!: PortalSection[];

  @Field(() => [PortalActionEnum], { description: 'What it may change. Empty for a read-only link.' })
  allowed!: PortalAction[];

  @Field(() => Date, { description: 'When it was made.' })
  createdAt!: Date;

  @Field(() => Date, { description: 'When it stops working.' })
  expiresAt!: Date;

  @Field(() => Int, { description: "Until `expiresAt`, by the server's clock." })
  secondsLeft!: number;
}

export const PortalAccessConnection = connectionOf('PortalAccess', PortalAccessType);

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
