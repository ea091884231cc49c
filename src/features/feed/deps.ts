import type DataLoader from 'dataloader';
import type { ApiDeps, RequestContext } from '../../api/index.ts';
import type { Vault } from '../../secrets/vault.ts';
import type { Horizon } from './horizon.ts';

export interface FeedDeps extends ApiDeps {
  vault: Vault;
  feedHorizon: DataLoader<true, Horizon>;
}

export type FeedContext = RequestContext<FeedDeps>;
