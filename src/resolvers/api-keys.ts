import { Args, Ctx, Resolver } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import { ApiKeyConnection, ApiKeyType, ApiKeyWithToken, CreateApiKeyInput } from '../schema/api-key.ts';
import { IdOf, Takes } from '../schema/fields.ts';
import { PageArgs } from '../schema/paging.ts';
import { createApiKey, listApiKeys, revokeApiKey, type ApiKey, type KeyWithToken } from '../services/api-keys.ts';
import type { Call } from '../services/call.ts';
import { Changes, Reads } from './operations.ts';

@Resolver()
export class ApiKeyResolver {
  @Reads('ANY_KEY', () => ApiKeyType, 'The key that makes this call.')
  me(@Ctx() call: Call): ApiKey {
    return call.caller;
  }

  @Reads('ADMIN', () => ApiKeyConnection, 'Keys, newest first.')
  apiKeys(@Ctx() call: Call, @Args(() => PageArgs) page: PageArgs): Promise<Page<ApiKey>> {
    return listApiKeys(call, page);
  }

  @Changes('ADMIN', () => ApiKeyWithToken, 'Makes a key.')
  createApiKey(
    @Ctx() call: Call,
    @Takes('input', () => CreateApiKeyInput, 'The key.') input: CreateApiKeyInput,
  ): Promise<KeyWithToken> {
    return createApiKey(call, input);
  }

  @Changes('ADMIN', () => ApiKeyType, 'Stops a key from working, and ends its subscriptions.')
  revokeApiKey(@Ctx() call: Call, @IdOf('key') id: string): Promise<ApiKey> {
    return revokeApiKey(call, id);
  }
}
