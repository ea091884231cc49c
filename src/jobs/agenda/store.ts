import type { JobRepository } from 'agenda';

/** A store that does not answer in this time counts as away. */
export const STORE_TIMEOUT_MS = 3000;

/** Where Agenda keeps its jobs. It holds nothing that cannot be made again. */
export interface Store {
  repository: JobRepository;
  /** Makes whatever tables and indexes are missing. Safe in several processes at once. */
  prepare(): Promise<void>;
  /** The time by the store's own clock. */
  now(): Promise<Date>;
  close(): Promise<void>;
}
