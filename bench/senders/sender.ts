import type { Lifetime } from '../harness/lifetime.ts';
import type { Database } from '../harness/postgres.ts';

export const BASELINES = ['graphile', 'bullmq'] as const;
/** Shown beside the baselines, and never compared with. */
export const VARIANTS = ['graphile-grouped', 'graphile-nolog'] as const;
export const SENDERS = ['hookwright', ...BASELINES, ...VARIANTS, 'ceiling'] as const;
export type SenderName = (typeof SENDERS)[number];

export interface NewWebhook {
  tenantId: string;
  url: string;
  secret: string;
  /** Only Hookwright has these settings. */
  policy?: string;
  signer?: string;
  transform?: string;
  oauth2?: { tokenUrl: string; clientId: string; clientSecret: string };
  tls?: { clientCertificate: string; clientKey: string; trustedCa: string };
}

export interface NewEvent {
  tenantId: string;
  type: string;
  payload: string;
}

/** What a run gives a sender to start with. */
export interface Surroundings {
  lifetime: Lifetime;
  database: Database;
  /** An empty folder, on the same disk as Postgres. */
  dir: string;
  env?: NodeJS.ProcessEnv;
}

/** Something that takes events in over HTTP and delivers them. It starts paused. */
export interface Sender {
  /** `sender`, and any server of its own. */
  readonly pids: { sender: number } & Record<string, number>;
  /** The table with a row and a `created_at` for each attempt, if it keeps one. */
  readonly logTable: string | null;
  addWebhook(webhook: NewWebhook): Promise<unknown>;
  publish(event: NewEvent): Promise<unknown>;
  publishBatch(events: NewEvent[]): Promise<unknown>;
  /** Upkeep between the building of a backlog and the start of the clock. */
  settle?(): Promise<unknown>;
  /** Starts sending, and returns the time from which to count. */
  resume(): Promise<number>;
}
