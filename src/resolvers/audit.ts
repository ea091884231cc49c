import { Args, Ctx, Resolver } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import { AuditEntryConnection, AuditFilter } from '../schema/audit.ts';
import { MayTake } from '../schema/fields.ts';
import { PageArgs } from '../schema/paging.ts';
import { listAuditLog, type AuditEntry } from '../services/audit.ts';
import type { Call } from '../services/call.ts';
import { Reads } from './operations.ts';

@Resolver()
export class AuditResolver {
  @Reads(
    'ADMIN',
    () => AuditEntryConnection,
    'Administrative changes, test requests and revealed secrets, newest first.',
  )
  auditLog(
    @Ctx() call: Call,
    @MayTake('filter', () => AuditFilter, 'Narrows the list.') filter: AuditFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<AuditEntry>> {
    return listAuditLog(call, { ...page, filter });
  }
}
