import type { Session } from '../../db/database.ts';
import type { Core } from '../../delivery/index.ts';
import { ApiKey } from '../../entities/api-key.ts';
import { issueKey } from '../../services/api-keys.ts';

/* The key that commands find in the data folder. It lasts for one run of the service. */

const NAME = 'Commands beside the service (service.json)';

export async function removeLocalKey({ orm }: Session): Promise<void> {
  await orm.delete(ApiKey, { name: NAME });
}

export function replaceLocalKey(core: Core): Promise<string> {
  return core.db.transaction(async (session) => {
    await removeLocalKey(session);
    return (await issueKey(core, session, { name: NAME, scopes: ['ADMIN'] })).token;
  });
}
