import { Arg, Args, Authorized, Ctx, Query, Resolver } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import type { AuditEntry } from '../entities/audit-entry.ts';
import { listAuditActions, listAuditLog } from '../features/audit/index.ts';
import { AuditEntryConnection, AuditFilter } from '../schema/audit.ts';
import { PageArgs } from '../schema/paging.ts';
import type { Context } from './context.ts';

@Resolver()
export class AuditResolver {
  @Authorized('ADMIN')
  @Query(() => AuditEntryConnection, {
    description: 'Administrative changes, test requests and revealed secrets, newest first. Needs ADMIN.',
  })
  auditLog(
    @Ctx() context: Context,
    @Arg('filter', () => AuditFilter, { description: 'Narrows the list.', nullable: true }) filter: AuditFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<AuditEntry>> {
    return listAuditLog(context, { ...page, filter });
  }

  @Authorized('ADMIN')
  @Query(() => [String], { description: 'Each action that the audit log holds, once. Needs ADMIN.' })
  auditActions(@Ctx() context: Context): Promise<string[]> {
    return listAuditActions(context);
  }
}
