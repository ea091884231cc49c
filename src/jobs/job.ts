import type { PortalSettings } from '../base/portal.ts';

/** A recurring chore. One process at a time runs it, but it must be short, and safe to run twice or late. */
export interface Job {
  name: string;
  everyMs: number;
  /** Returns how much it did. `signal` says that the process is stopping, and has waited long enough. */
  runOnce(signal?: AbortSignal): Promise<number>;
  /** Waits for whatever its runs have left under way. */
  finish?(): Promise<void>;
}

/** The part of the configuration that jobs read. */
export interface JobSettings {
  smtpUrl?: string;
  mailFrom?: string;
  publicUrl?: string;
  portal?: PortalSettings;
}

/** How long a job goes on starting new work in one run. It is well below the lifetime of the job's lock. */
export const RUN_BUDGET_MS = 2000;
