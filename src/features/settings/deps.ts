import type { ApiDeps, RequestContext } from '../../api/index.ts';
import type { PolicyCache } from '../policy-store/index.ts';

export interface SettingsDeps extends ApiDeps {
  policies: PolicyCache;
}

export type SettingsContext = RequestContext<SettingsDeps>;
