import { Setting } from '../../entities/setting.ts';
import { audit } from '../audit/index.ts';
import type { SettingsContext } from './deps.ts';

export interface Settings {
  isPaused: boolean;
  defaultPolicy: string;
}

export async function readSettings({ deps }: SettingsContext): Promise<Settings> {
  const [setting] = await Promise.all([deps.db.orm.findOneByOrFail(Setting, { id: true }), deps.policies.refresh()]);
  return { isPaused: setting.isPaused, defaultPolicy: deps.policies.snapshot.defaultName };
}

export function isSendingPaused({ deps }: SettingsContext): Promise<boolean> {
  return deps.db.orm.existsBy(Setting, { isPaused: true });
}

export async function setPaused(context: SettingsContext, isPaused: boolean): Promise<Settings> {
  await context.deps.db.transaction(async (session) => {
    await session.orm.update(Setting, { id: true }, { isPaused });
    await audit(context, session, isPaused ? 'pauseSending' : 'resumeSending');
  });
  return readSettings(context);
}
