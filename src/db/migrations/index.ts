import { accounts } from './accounts.ts';
import { eventTypes } from './event-types.ts';
import { log } from './log.ts';
import { mail } from './mail.ts';
import { notices } from './notices.ts';
import { outbox } from './outbox.ts';
import { policies } from './policies.ts';
import { portal } from './portal.ts';
import { queue } from './queue.ts';
import { recoveries } from './recoveries.ts';
import { stats } from './stats.ts';
import { undecided } from './undecided.ts';
import { ownFaults } from './own-faults.ts';
import { clockedNotices } from './clocked-notices.ts';
import { keptRefusals } from './kept-refusals.ts';
import { feedHistory } from './feed-history.ts';
import { webhookIds } from './webhook-ids.ts';
import { eventIds } from './event-ids.ts';
import { bodies } from './bodies.ts';
import { destinations } from './destinations.ts';
import { polling } from './polling.ts';
import { certificates } from './certificates.ts';
import { restrictedTypes } from './restricted-types.ts';
import { sessions } from './sessions.ts';
import { portalLinks } from './portal-links.ts';

export const migrations = [
  accounts,
  log,
  queue,
  notices,
  policies,
  mail,
  outbox,
  eventTypes,
  recoveries,
  portal,
  stats,
  undecided,
  ownFaults,
  clockedNotices,
  keptRefusals,
  feedHistory,
  webhookIds,
  eventIds,
  bodies,
  destinations,
  polling,
  certificates,
  restrictedTypes,
  sessions,
  portalLinks,
];
