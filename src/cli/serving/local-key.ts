import type { Session } from '../../db/database.ts';
import { ApiKey } from '../../entities/api-key.ts';
import { issueKey } from '../../features/keys/index.ts';
import type { Deps } from '../../server/deps.ts';

/* The key that commands find in the data folder. It lasts for one run of the service. */

const NAME = 'Commands beside the service (service.json)';

export async function removeLocalKey({ orm }: Session): Promise<void> {
  await orm.delete(ApiKey, { name: NAME });
}

export function replaceLocalKey(deps: Deps): Promise<string> {
  return deps.db.transaction(async (session) => {
    await removeLocalKey(session);
    return (await issueKey(deps, session, { name: NAME, scopes: ['ADMIN'] })).token;
  });
}
