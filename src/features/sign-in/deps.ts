import type { Vault } from '../../secrets/index.ts';
import type { KeyDeps } from '../keys/index.ts';
import type { Grant } from './grants.ts';
import type { Provider, ProviderSettings } from './provider.ts';

export interface SignInSettings extends ProviderSettings {
  /** In milliseconds. */
  sessionLifetime: number;
  grants: Grant[];
}

export interface SignInDeps extends KeyDeps {
  vault: Vault;
  provider: Provider;
  signIn: SignInSettings;
}
