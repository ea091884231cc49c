import pg from 'pg';

/** A process that is frozen inside a transaction must not keep its locks for longer than its lease. */
export const SESSION_SETTINGS = `
  set search_path = hookwright;
  set timezone = 'UTC';
  set jit = off;
  set idle_in_transaction_session_timeout = '10s';
  select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off';`;

/**
 * For the connections that publish and send. A plan prepared while a table was empty is still in use when it holds
 * a million rows, so the planner is left one choice: reach each table by an index, and join the small results by hash.
 */
export const PINNED_PLANS = `
  set plan_cache_mode = force_generic_plan;
  set enable_seqscan = off;
  set enable_bitmapscan = off;
  set enable_nestloop = off;
  set enable_mergejoin = off;
  set enable_sort = off;
  set max_parallel_workers_per_gather = 0;`;

const types = new pg.TypeOverrides();
// Sequences and counts stay far below 2^53.
types.setTypeParser(pg.types.builtins.INT8, Number);

export function connectionOptions(url: string): pg.ClientConfig {
  return {
    connectionString: url,
    fallback_application_name: 'hookwright',
    connectionTimeoutMillis: 5_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    types,
  };
}
