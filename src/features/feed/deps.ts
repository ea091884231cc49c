import type DataLoader from 'dataloader';
import type { ApiDeps, RequestContext } from '../../api/index.ts';
import type { Vault } from '../../secrets/vault.ts';
import type { Horizon } from './horizon.ts';

export interface FeedDeps extends ApiDeps {
  /** Encrypts the cursors. */
  vault: Vault;
  /** Finds the position up to which no event can still appear. */
  feedHorizon: DataLoader<true, Horizon>;
}

export type FeedContext = RequestContext<FeedDeps>;
