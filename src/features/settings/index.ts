/** The settings that the operator changes at run time, such as pausing all sending. */
export type { SettingsDeps } from './deps.ts';
export { isSendingPaused, readSettings, setPaused, type Settings } from './settings.ts';
