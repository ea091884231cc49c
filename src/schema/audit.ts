import { ID, InputType, ObjectType } from 'type-graphql';
import { Has, MayHave } from './fields.ts';
import { connectionOf, LogFilter } from './paging.ts';
import { JSONText } from './scalars.ts';

@ObjectType('AuditEntry', { description: 'An administrative change, a test request or a revealed secret.' })
class AuditEntryType {
  @Has(() => ID, 'Starts with `aud_`.') id!: string;
  @Has(() => String, 'The name of the mutation, such as `rotateSecret`.') action!: string;
  @MayHave(() => ID, 'The id or name of what it was done to.') subjectId?: string;
  @MayHave(() => ID, 'The tenant that it concerned.') tenantId?: string;
  @Has(() => ID, 'The key that did it.') keyId!: string;
  @Has(() => String, 'The name of that key.') keyName!: string;
  @Has(() => JSONText, 'An object that says more. It never holds a secret.') details!: string;
  @Has(() => Date, 'When it was done.') createdAt!: Date;
}

export const AuditEntryConnection = connectionOf('AuditEntry', AuditEntryType);

@InputType({ description: 'Narrows the audit log.' })
export class AuditFilter extends LogFilter {
  @MayHave(() => ID, 'Only what was done to this.') subjectId?: string | null;
  @MayHave(() => String, 'Only this mutation.') action?: string | null;
}
