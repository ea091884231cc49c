import { Arg, Args, Authorized, Ctx, ID, Mutation, Query, Resolver } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import type { ApiKey } from '../entities/api-key.ts';
import { createApiKey, listApiKeys, revokeApiKey, type KeyWithToken } from '../features/keys/index.ts';
import { ApiKeyConnection, ApiKeyType, ApiKeyWithToken, CreateApiKeyInput } from '../schema/keys.ts';
import { PageArgs } from '../schema/paging.ts';
import type { Context } from './context.ts';

@Resolver()
export class ApiKeyResolver {
  @Authorized()
  @Query(() => ApiKeyType, { description: 'The key that makes this call.' })
  me(@Ctx() context: Context): ApiKey {
    return context.caller;
  }

  @Authorized('ADMIN')
  @Query(() => ApiKeyConnection, { description: 'Keys and open sessions, newest first. Needs ADMIN.' })
  apiKeys(@Ctx() context: Context, @Args(() => PageArgs) page: PageArgs): Promise<Page<ApiKey>> {
    return listApiKeys(context, page);
  }

  @Authorized('ADMIN')
  @Mutation(() => ApiKeyWithToken, { description: 'Makes a key. Needs ADMIN.' })
  createApiKey(
    @Ctx() context: Context,
    @Arg('input', () => CreateApiKeyInput, { description: 'The key.' }) input: CreateApiKeyInput,
  ): Promise<KeyWithToken> {
    return createApiKey(context, input);
  }

  @Authorized('ADMIN')
  @Mutation(() => ApiKeyType, {
    description: 'Stops a key or session from working, and ends its subscriptions. Needs ADMIN.',
  })
  revokeApiKey(
    @Ctx() context: Context,
    @Arg('id', () => ID, { description: 'The id of the key.' }) id: string,
  ): Promise<ApiKey> {
    return revokeApiKey(context, id);
  }
}
