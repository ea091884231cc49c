import type { RequestContext } from '../../api/index.ts';
import type { FeedDeps } from '../feed/index.ts';
import type { KeyDeps } from '../keys/index.ts';
import type { PollTokens } from './sql/tokens.ts';
import type { WaitingPolls } from './waiting-polls.ts';

export interface PollingDeps extends FeedDeps, KeyDeps {
  pollTokens: PollTokens;
  waitingPolls: WaitingPolls;
}

/** Its `caller` stands for a poll token, and has the id of that token's webhook. */
export type PollContext = RequestContext<PollingDeps>;
