import type { ApiDeps, RequestContext } from '../../api/index.ts';
import type { PolicyCache } from '../policy-store/index.ts';

export interface SimulationDeps extends ApiDeps {
  policies: PolicyCache;
  /** How many replays this process is running, to cap them. */
  runningReplays: { count: number };
}

export type SimulationContext = RequestContext<SimulationDeps>;
