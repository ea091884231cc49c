import { Args, Ctx, Resolver, Root } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import { MayTake } from '../schema/fields.ts';
import { NoticeConnection, NoticeEmailType, NoticeFilter, NoticeType } from '../schema/notice.ts';
import { PageArgs } from '../schema/paging.ts';
import { WebhookType } from '../schema/webhook.ts';
import type { Call } from '../services/call.ts';
import { shownText } from '../services/masking.ts';
import { listNotices, mailsOfNotice, type Notice, type ShownMail } from '../services/notices.ts';
import { findWebhook, type Webhook } from '../services/webhooks.ts';
import { Gives, MayGive, Reads } from './operations.ts';

@Resolver(() => NoticeType)
export class NoticeResolver {
  @Reads('WEBHOOKS_READ', () => NoticeConnection, 'Notices, newest first. Only ADMIN sees those with no tenant.')
  notices(
    @Ctx() call: Call,
    @MayTake('filter', () => NoticeFilter, 'Narrows the list.') filter: NoticeFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Notice>> {
    return listNotices(call, { ...page, filter });
  }

  @Gives(() => String, 'What happened, in a few sentences.')
  message(@Ctx() call: Call, @Root() { message }: Notice): string {
    return shownText(call, message);
  }

  @MayGive(() => WebhookType, 'The webhook that it concerns.')
  webhook(@Ctx() call: Call, @Root() { webhookId }: Notice): Promise<Webhook | null> | null {
    return webhookId === null ? null : findWebhook(call, webhookId);
  }

  @Gives(() => [NoticeEmailType], 'One for each recipient. If there is none, see `whyNotMailed`.')
  emails(@Ctx() call: Call, @Root() { id }: Notice): Promise<ShownMail[]> {
    return mailsOfNotice(call, id);
  }
}
