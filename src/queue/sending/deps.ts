import type { Random } from '../../base/clock.ts';
import type { Limits } from '../../base/limits.ts';
import type { Database } from '../../db/database.ts';
import type { Listener } from '../../db/listener.ts';
import type { QueueDeps } from '../deps.ts';
import type { Meters } from '../meters.ts';
import type { Targets } from '../target.ts';

export interface SenderDeps extends QueueDeps {
  db: Database;
  listener: Listener;
  random: Random;
  meters: Meters;
  limits: Limits;
  targets: Targets;
}
