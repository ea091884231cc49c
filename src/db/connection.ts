import pg from 'pg';
import { PostgresClient } from './client.ts';

export const CONNECT_TIMEOUT_MS = 5000;

/** What our SQL and the driver's parsers take for granted, whatever the server, database or role has as its default. */
export function standardSettings(scope: 'session' | 'local'): string {
  const settings = [
    "timezone = 'UTC'",
    "datestyle = 'ISO, MDY'",
    'intervalstyle = postgres',
    'extra_float_digits = 3',
    'bytea_output = hex',
    'standard_conforming_strings = on',
    'array_nulls = on',
    'transform_null_equals = off',
    'statement_timeout = 0',
    'lock_timeout = 0',
    'jit = off',
  ];
  return settings.map((setting) => `set ${scope} ${setting};`).join(' ');
}

/** A process that is frozen inside a transaction must not keep its locks for longer than its lease. */
export const SESSION_SETTINGS = `
  ${standardSettings('session')}
  set search_path = hookwright;
  set default_transaction_isolation = 'read committed';
  set default_transaction_deferrable = off;
  set idle_session_timeout = 0;
  set idle_in_transaction_session_timeout = '10s';
  select set_config('transaction_timeout', '0', false) where current_setting('transaction_timeout', true) <> '0';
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

/** For a pool, or for a `PostgresClient`. */
export function connectionOptions(url: string): pg.PoolConfig {
  return {
    Client: PostgresClient,
    connectionString: url,
    fallback_application_name: 'hookwright',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    types,
  };
}

/** Divides a process's connections between its pools, after one for the listener and one for Agenda's store. */
export function poolSizes(connections: number): { general: number; hot: number } {
  const general = Math.floor((connections - 2) / 2);
  return { general, hot: connections - 2 - general };
}

/*
 * After a failover or a restore, the positions of the events that were lost are given out again. So the feed's history
 * is cut into epochs, one for each run of a server on one copy of the data, and a position counts only with its epoch.
 */

/** Each connection runs this first, so that no event is stored on a new server before its epoch has begun. */
export const ENTER_FEED_EPOCH = 'select enter_feed_epoch()';
