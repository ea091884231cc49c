import { Arg, Args, Authorized, Ctx, FieldResolver, Query, Resolver, Root } from 'type-graphql';
import { shownText } from '../api/index.ts';
import type { Page } from '../base/pages.ts';
import type { Notice } from '../entities/notice.ts';
import type { Webhook } from '../entities/webhook.ts';
import { listNotices, mailsOfNotice, type ShownMail } from '../features/notices/index.ts';
import { findWebhook } from '../features/webhooks/index.ts';
import { NoticeConnection, NoticeEmailType, NoticeFilter, NoticeType } from '../schema/notices.ts';
import { PageArgs } from '../schema/paging.ts';
import { WebhookType } from '../schema/webhooks.ts';
import type { Context } from './context.ts';

@Resolver(() => NoticeType)
export class NoticeResolver {
  @Authorized('WEBHOOKS_READ')
  @Query(() => NoticeConnection, {
    description: 'Notices, newest first. Only ADMIN sees those with no tenant. Needs WEBHOOKS_READ.',
  })
  notices(
    @Ctx() context: Context,
    @Arg('filter', () => NoticeFilter, { description: 'Narrows the list.', nullable: true })
    filter: NoticeFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Notice>> {
    return listNotices(context, { ...page, filter });
  }

  @FieldResolver(() => String, { description: 'What happened, in a few sentences.' })
  message(@Ctx() context: Context, @Root() { message }: Notice): string {
    return shownText(context, message);
  }

  @FieldResolver(() => WebhookType, { description: 'The webhook that it concerns.', nullable: true })
  webhook(@Ctx() context: Context, @Root() { webhookId }: Notice): Promise<Webhook | null> | null {
    return webhookId === null ? null : findWebhook(context, webhookId);
  }

  @FieldResolver(() => [NoticeEmailType], {
    description: 'One for each recipient. If there is none, see `whyNotMailed`.',
  })
  emails(@Ctx() context: Context, @Root() { id }: Notice): Promise<ShownMail[]> {
    return mailsOfNotice(context, id);
  }
}
