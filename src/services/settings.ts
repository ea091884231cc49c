import { Setting } from '../entities/setting.ts';
import { audit } from './audit.ts';
import type { Call } from './call.ts';

export interface Settings {
  isPaused: boolean;
  defaultPolicy: string;
}

export async function readSettings({ core }: Call): Promise<Settings> {
  const [setting] = await Promise.all([core.db.orm.findOneByOrFail(Setting, { id: true }), core.policies.refresh()]);
  return { isPaused: setting.isPaused, defaultPolicy: core.policies.edition.defaultName };
}

export async function setPaused(call: Call, isPaused: boolean): Promise<Settings> {
  await call.core.db.transaction(async (session) => {
    await session.orm.update(Setting, { id: true }, { isPaused });
    await audit(call, session, isPaused ? 'pauseSending' : 'resumeSending');
  });
  return readSettings(call);
}
