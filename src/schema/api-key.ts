import { ID, InputType, ObjectType } from 'type-graphql';
import type { Scope } from '../entities/api-key.ts';
import { enumOf, Has, MayHave } from './fields.ts';
import { connectionOf } from './paging.ts';

const ScopeEnum = enumOf<Scope>('Scope', 'What a key may do.', {
  EVENTS_PUBLISH: 'Publish events, and read the results of doing so.',
  WEBHOOKS_READ: 'Read and subscribe to webhooks, events and logs.',
  WEBHOOKS_WRITE: 'WEBHOOKS_READ, and every operation on webhooks and deliveries.',
  ADMIN: 'Everything, including keys, tenants, policies and settings.',
});

@ObjectType('ApiKey', { description: 'A credential for this API. Only a hash of its token is stored.' })
export class ApiKeyType {
  @Has(() => ID, 'Starts with `key_`.') id!: string;
  @Has(() => String, 'What the key is for.') name!: string;
  @Has(() => [ScopeEnum], 'What it may do.') scopes!: Scope[];
  @MayHave(() => ID, 'The tenant that it is confined to.') tenantId?: string;
  @MayHave(() => Date, 'When it stops working.') expiresAt?: Date;
  @MayHave(() => Date, 'When it was revoked.') revokedAt?: Date;
  @Has(() => Date, 'When it was made.') createdAt!: Date;
}

export const ApiKeyConnection = connectionOf('ApiKey', ApiKeyType);

@ObjectType({ description: 'A new key.' })
export class ApiKeyWithToken {
  @Has(() => ApiKeyType, 'The key.') apiKey!: ApiKeyType;
  @Has(() => String, 'Send it as `Authorization: Bearer TOKEN`. It is never shown again.') token!: string;
}

@InputType({ description: 'A key to make.' })
export class CreateApiKeyInput {
  @Has(() => String, 'What the key is for.') name!: string;
  @Has(() => [ScopeEnum], 'At least one.') scopes!: Scope[];
  @MayHave(() => ID, 'Confines the key to one tenant. Refused together with ADMIN.') tenantId?: string | null;
  @MayHave(() => Date, 'Left out: it never expires.') expiresAt?: Date | null;
}
