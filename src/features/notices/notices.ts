import { batched, hasScope, list, type Listing, type ListRequest, type RequestContext } from '../../api/index.ts';
import { groupBy } from '../../base/collections.ts';
import type { Page } from '../../base/pages.ts';
import type { TimeRange } from '../../db/conditions.ts';
import { Notice, type Mail, type NoticeKind } from '../../entities/notice.ts';
import { findMails } from './sql/mail.ts';

export interface NoticeFilter extends TimeRange {
  tenantId?: string | null;
  webhookId?: string | null;
  kind?: NoticeKind[] | null;
}

export type ShownMail = Omit<Mail, 'address'> & { address: string | null };

const listing: Listing<Notice, NoticeFilter> = {
  entity: Notice,
  narrow(where, filter) {
    where.idIs('tenant_id', filter.tenantId).idIs('webhook_id', filter.webhookId).madeWithin('ntc', filter);
    if (filter.kind?.length) where.given('kind = any(?)', filter.kind);
  },
};

export function listNotices(context: RequestContext, request: ListRequest<NoticeFilter>): Promise<Page<Notice>> {
  return list(context, listing, request);
}

/** A tenant's contacts are for ADMIN to see, and so are the mail server's words, which may name it or them. */
function shownTo({ caller }: RequestContext, mail: Mail): ShownMail {
  return hasScope(caller, 'ADMIN') ? mail : { ...mail, address: mail.isContact ? null : mail.address, error: null };
}

export const mailsOfNotice = batched(async (context, noticeIds: readonly string[]) => {
  const byNotice = groupBy(await findMails(context.deps.db, noticeIds), ({ noticeId }) => noticeId);
  return noticeIds.map((id) => byNotice.get(id)?.map((mail) => shownTo(context, mail)) ?? []);
});
