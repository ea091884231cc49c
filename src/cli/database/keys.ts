import type { Config } from '../../config/index.ts';
import { ApiKey } from '../../entities/api-key.ts';
import { createApiKey, listApiKeys, revokeApiKey, type KeyWithToken, type NewKey } from '../../features/keys/index.ts';
import type { Context } from '../../resolvers/context.ts';
import { openDeps } from '../../server/deps.ts';
import { createLog } from '../../server/log.ts';
import { loadSettings } from '../shared/settings.ts';
import { masterKeyOf, requireCurrentSchema, withDatabase } from './open.ts';

/** Who the audit log names. Whoever can open the database needs no key. */
const OPERATOR = Object.assign(new ApiKey(), { id: 'cli', name: 'Command line', scopes: ['ADMIN'], tenantId: null });

export type KeyFacts = Pick<ApiKey, 'id' | 'name' | 'scopes' | 'tenantId' | 'expiresAt' | 'revokedAt' | 'createdAt'>;

function factsOf({ id, name, scopes, tenantId, expiresAt, revokedAt, createdAt }: ApiKey): KeyFacts {
  return { id, name, scopes, tenantId, expiresAt, revokedAt, createdAt };
}

async function asOperator<Result>(work: (context: Context) => Promise<Result>): Promise<Result> {
  const config: Config = await loadSettings();
  return withDatabase(config, async (db, databaseUrl) => {
    await requireCurrentSchema(db);
    const masterKey = await masterKeyOf(config, db, { mayCreate: true });
    // `openDeps` opens three connections of its own, which may be all that a running service has left.
    await db.close();
    const deps = await openDeps({ ...config, databaseUrl, masterKey, paused: false, log: createLog('warn') });
    return work({ deps, caller: OPERATOR, quota: deps.quotas.of(OPERATOR) }).finally(() => deps.close());
  });
}

export async function createKey(input: NewKey): Promise<KeyFacts & Pick<KeyWithToken, 'token'>> {
  const { apiKey, token } = await asOperator((context) => createApiKey(context, input));
  return { ...factsOf(apiKey), token };
}

export function listKeys(): Promise<KeyFacts[]> {
  return asOperator(async (context) => {
    const keys: KeyFacts[] = [];
    for (let after: string | null = null; ;) {
      const { nodes, pageInfo } = await listApiKeys(context, { first: 100, after });
      keys.push(...nodes.map(factsOf));
      if (!pageInfo.hasNextPage) return keys;
      after = pageInfo.endCursor;
    }
  });
}

export async function revokeKey(id: string): Promise<KeyFacts> {
  return factsOf(await asOperator((context) => revokeApiKey(context, id)));
}
