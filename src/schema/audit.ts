import { Field, ID, InputType, ObjectType } from 'type-graphql';
import { connectionOf, LogFilter } from './paging.ts';
import { JSONText } from './scalars.ts';

@ObjectType('AuditEntry', { description: 'An administrative change, a test request or a revealed secret.' })
class AuditEntryType {
  @Field(() => ID, { description: 'Starts with `aud_`.' })
  id!: string;

  @Field(() => String, { description: 'The name of the mutation, such as `rotateSecret`, or `signIn` or `signOut`.' })
  action!: string;

  @Field(() => ID, { description: 'The id or name of what it was done to.', nullable: true })
  subjectId?: string;

  @Field(() => ID, { description: 'The tenant that it concerned.', nullable: true })
  tenantId?: string;

  @Field(() => ID, { description: 'The key or session that did it.' })
  keyId!: string;

  @Field(() => String, { description: 'The name of that key.' })
  keyName!: string;

  @Field(() => String, { description: 'Who did it, if they had signed in. See `ApiKey.person`.', nullable: true })
  person?: string;

  @Field(() => JSONText, { description: 'An object that says more. It never holds a secret.' })
  details!: string;

  @Field(() => Date, { description: 'When it was done.' })
  createdAt!: Date;
}

export const AuditEntryConnection = connectionOf('AuditEntry', AuditEntryType);

@InputType({ description: 'Narrows the audit log.' })
export class AuditFilter extends LogFilter {
  @Field(() => ID, { description: 'Only what was done to this.', nullable: true })
  subjectId?: string | null;

  @Field(() => String, { description: 'Only this mutation.', nullable: true })
  action?: string | null;

  @Field(() => ID, { description: 'Only what this key or session did.', nullable: true })
  keyId?: string | null;

  @Field(() => String, { description: 'Only what this person did, in any session. Case is ignored.', nullable: true })
  person?: string | null;
}
