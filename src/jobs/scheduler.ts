import { setTimeout as sleep } from 'node:timers/promises';
import { Agenda } from 'agenda';
import type { Logger } from 'pino';
import { messageOf, SetupError } from '../base/errors.ts';
import { LOCK_MS, Locks } from './agenda/locks.ts';
import { openPostgresStore } from './agenda/postgres-store.ts';
import type { Store } from './agenda/store.ts';
import type { Job } from './job.ts';

const MAX_TICK_MS = 250;
const WATCH_EVERY_MS = 1000;
const STOP_GRACE_MS = 2000;
const REPEAT_ERROR_AFTER_MS = 30_000;

export interface SchedulerOptions {
  /** Its schema `hookwright` must exist. */
  databaseUrl: string;
  /** Keeps the jobs in MongoDB instead. */
  mongoUrl?: string;
  jobs: Job[];
  log: Logger;
}

export interface Scheduler {
  /** Waits for running jobs, and leaves no lock, timer or connection behind. */
  stop(): Promise<void>;
}

/** Runs each job as one recurring Agenda job, shared by all the processes that use the same store. */
export async function startScheduler({ databaseUrl, mongoUrl, jobs, log }: SchedulerOptions): Promise<Scheduler> {
  let store: Store | undefined;
  try {
    store = mongoUrl
      ? (await import('./agenda/mongo-store.ts')).openMongoStore(mongoUrl)
      : openPostgresStore(databaseUrl);
    return await schedule(store, jobs, log);
  } catch (error) {
    await store?.close();
    const setting = mongoUrl ? 'HOOKWRIGHT_MONGO_URL' : 'DATABASE_URL';
    throw new SetupError(`Jobs cannot be stored: ${messageOf(error)}. Check ${setting} and the server that it names.`);
  }
}

async function schedule(store: Store, jobs: Job[], log: Logger): Promise<Scheduler> {
  const tickMs = Math.min(MAX_TICK_MS, ...jobs.map((job) => job.everyMs));
  const report = reporter(log, "Agenda's store failed; jobs resume when it is back");
  const locks = new Locks(store, jobs, tickMs, report);
  // Agenda's own backends connect where no one can catch a failure, and would hold a connection to listen on.
  const nothing = async (): Promise<void> => {};
  const agenda = new Agenda({
    backend: { name: 'hookwright', repository: locks.repository, connect: nothing, disconnect: nothing },
    processEvery: tickMs,
    maxConcurrency: 2 * jobs.length,
    // `Locks` times the real lock. This only sets a timer of half its length, which each run leaves behind.
    defaultLockLifetime: tickMs,
  });
  agenda.on('error', report);
  const overdue = new AbortController();
  for (const job of jobs) define(agenda, job, overdue.signal, log.child({ job: job.name }));

  const repair = (): Promise<void> => repairJobs(agenda, store, locks, jobs);
  await store.prepare();
  await repair();
  await agenda.start();
  let mending: Promise<unknown> | undefined;
  const watchdog = setInterval(() => {
    mending ??= repair()
      .catch(report)
      .finally(() => (mending = undefined));
  }, WATCH_EVERY_MS);

  async function stop(): Promise<void> {
    clearInterval(watchdog);
    const grace = setTimeout(() => overdue.abort(), STOP_GRACE_MS);
    await Promise.all([mending, locks.close()]);
    await Promise.all(jobs.map(async (job) => job.finish?.()));
    clearTimeout(grace);
    await sleep(tickMs / 2);
    await agenda.stop();
    await store.close();
  }
  let stopped: Promise<void> | undefined;
  return { stop: () => (stopped ??= stop()) };
}

function define(agenda: Agenda, job: Job, signal: AbortSignal, log: Logger): void {
  const report = reporter(log, 'A job failed; it will run again');
  agenda.define(job.name, async () => {
    try {
      const count = await job.runOnce(signal);
      if (count > 0) log.debug({ count }, 'A job did some work');
    } catch (error) {
      report(error);
    }
  });
}

/** Makes the jobs that are missing, as after a wipe, and remakes those that a clock's jump has left in the future. */
async function repairJobs(agenda: Agenda, store: Store, locks: Locks, jobs: Job[]): Promise<void> {
  await locks.syncClock();
  const { jobs: stored } = await agenda.queryJobs().catch(async () => {
    await store.prepare();
    return agenda.queryJobs();
  });
  for (const { name, everyMs } of jobs) {
    const state = stored.find((other) => other.name === name);
    const isLockSound = !state?.lockedAt || state.lockedAt < locks.storeTime(LOCK_MS);
    if (state?.nextRunAt && state.nextRunAt < locks.storeTime(everyMs + LOCK_MS) && isLockSound) continue;
    await (state ? agenda.cancel({ id: state._id }) : store.prepare());
    await agenda.every(everyMs, name);
  }
}

/** A job that fails four times a second for one reason must not flood the log. */
function reporter(log: Logger, message: string): (error: unknown) => void {
  let last = { cause: '', atMs: -Infinity };
  return (error) => {
    const now = { cause: messageOf(error), atMs: performance.now() };
    if (now.cause === last.cause && now.atMs - last.atMs < REPEAT_ERROR_AFTER_MS) return;
    last = now;
    log.error({ err: error }, message);
  };
}
