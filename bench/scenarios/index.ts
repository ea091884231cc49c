import { authentication } from './authentication.ts';
import { crowded } from './crowded.ts';
import { drains } from './drains.ts';
import { failures } from './failures.ts';
import { features } from './features.ts';
import { latency } from './latency.ts';
import { memory } from './memory.ts';
import { neighbour } from './neighbour.ts';
import { pages } from './pages.ts';
import { publishing } from './publishing.ts';
import { queries } from './queries.ts';
import { queues } from './queues.ts';
import type { Scenario } from './scenario.ts';

export const SCENARIOS: Scenario[] = [
  ...drains,
  ...authentication,
  ...publishing,
  ...latency,
  ...failures,
  ...queries,
  crowded,
  neighbour,
  ...memory,
  ...features,
  ...pages,
  ...queues,
];
