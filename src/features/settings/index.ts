export type { SettingsDeps } from './deps.ts';
export { readSettings, setPaused, type Settings } from './settings.ts';
