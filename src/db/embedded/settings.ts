/** Postgres settings by name, as in postgresql.conf. */
export type Settings = Record<string, string | number>;

/** Tuned for a queue: many small commits, and rows that die young. */
export const DEFAULT_SETTINGS: Settings = {
  fsync: 'on',
  max_connections: 200,
  shared_buffers: '256MB',
  work_mem: '16MB',
  wal_buffers: '16MB',
  max_wal_size: '2GB',
  checkpoint_timeout: '15min',
  wal_level: 'minimal',
  max_wal_senders: 0,
  random_page_cost: 1.1,
  jit: 'off',
  autovacuum_naptime: '10s',
  autovacuum_vacuum_cost_limit: 2000,
  autovacuum_vacuum_scale_factor: 0.05,
  timezone: 'UTC',
  log_timezone: 'UTC',
  // One file for each day of the week, so that the log cannot grow for ever.
  logging_collector: 'on',
  log_filename: '%a.log',
  log_truncate_on_rotation: 'on',
  log_rotation_size: 0,
  // Statements and row details may hold payloads, which must not outlive retention.
  log_min_error_statement: 'panic',
  log_error_verbosity: 'terse',
};
