import { Field, ID, InputType, ObjectType } from 'type-graphql';
import type { Scope } from '../entities/api-key.ts';
import { enumOf } from './enums.ts';
import { connectionOf } from './paging.ts';

const ScopeEnum = enumOf<Scope>('Scope', 'What a key may do.', {
  EVENTS_PUBLISH: 'Publish events, and read the results of doing so.',
  WEBHOOKS_READ: 'Read and subscribe to webhooks, events and logs.',
  WEBHOOKS_WRITE: 'WEBHOOKS_READ, and every operation on webhooks and deliveries.',
  METRICS: 'Read `/metrics`, and nothing else. WEBHOOKS_READ includes it.',
  ADMIN: 'Everything, including keys, tenants, policies and settings.',
});

@ObjectType('ApiKey', { description: 'A credential for this API. Only a hash of its token is stored.' })
export class ApiKeyType {
  @Field(() => ID, { description: 'Starts with `key_`.' })
  id!: string;

  @Field(() => String, { description: 'What the key is for.' })
  name!: string;

  @Field(() => String, {
    description: 'Set for a session: the verified email of whoever signed in, or else their subject at the provider.',
    nullable: true,
  })
  person?: string;

  @Field(() => [ScopeEnum], { description: 'What it may do.' })
  scopes!: Scope[];

  @Field(() => ID, { description: 'The tenant that it is confined to.', nullable: true })
  tenantId?: string;

  @Field(() => Date, { description: 'When it stops working.', nullable: true })
  expiresAt?: Date;

  @Field(() => Date, { description: 'When it was revoked.', nullable: true })
  revokedAt?: Date;

  @Field(() => Date, { description: 'When it was made.' })
  createdAt!: Date;
}

export const ApiKeyConnection = connectionOf('ApiKey', ApiKeyType);

@ObjectType({ description: 'A new key.' })
export class ApiKeyWithToken {
  @Field(() => ApiKeyType, { description: 'The key.' })
  apiKey!: ApiKeyType;

  @Field(() => String, { description: 'Send it as `Authorization: Bearer TOKEN`. It is never shown again.' })
  token!: string;
}

@InputType({ description: 'A key to make.' })
export class CreateApiKeyInput {
  @Field(() => String, { description: 'What the key is for.' })
  name!: string;

  @Field(() => [ScopeEnum], { description: 'At least one.' })
  scopes!: Scope[];

  @Field(() => ID, {
    description: 'Confines the key to one tenant. Refused together with ADMIN or METRICS.',
    nullable: true,
  })
  tenantId?: string | null;

  @Field(() => Date, { description: 'Left out: it never expires.', nullable: true })
  expiresAt?: Date | null;
}
