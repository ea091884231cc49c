import { Setting } from '../entities/setting.ts';
import { audit } from './audit.ts';
import type { Call } from './call.ts';

export type { Setting };

export function readSettings({ core }: Call): Promise<Setting> {
  return core.db.orm.findOneByOrFail(Setting, { id: true });
}

export async function setPaused(call: Call, isPaused: boolean): Promise<Setting> {
  await call.core.db.transaction(async (session) => {
    await session.orm.update(Setting, { id: true }, { isPaused });
    await audit(call, session, isPaused ? 'pauseSending' : 'resumeSending');
  });
  return readSettings(call);
}
