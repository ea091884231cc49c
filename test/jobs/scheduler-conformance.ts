import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import pino from 'pino';
import type { Job } from '../../src/jobs/job.ts';
import { startScheduler } from '../../src/jobs/scheduler.ts';
import { gate } from '../support/gate.ts';

export interface TestStore {
  urls: { databaseUrl: string; mongoUrl?: string };
  rows(): Promise<{ name: string; lockedAt: Date | null }[]>;
  /** Moves the stored times of every job, as a passing of time or a jump of the store's clock would. */
  shift(ms: number): Promise<void>;
  wipe(): Promise<void>;
  /** Cuts every connection and takes no more, until the function that it returns is called. */
  takeAway(): Promise<() => Promise<void>>;
  close(): Promise<void>;
}

const HOUR_MS = 3_600_000;

function countingJob(name: string, everyMs: number, work: () => unknown = () => {}) {
  const events = new EventEmitter();
  const job = {
    name,
    everyMs,
    starts: 0,
    async runOnce() {
      job.starts++;
      events.emit('start');
      await work();
      return 1;
    },
    async started(times: number) {
      while (job.starts < times) await once(events, 'start');
    },
    again: (times = 1) => job.started(job.starts + times),
  };
  return job;
}

/** What the scheduler must do on any store. */
export function schedulerConformance(openStore: () => Promise<TestStore>) {
  let store: TestStore;
  let cleanUps: (() => unknown)[];

  beforeEach(async () => {
    cleanUps = [];
    store = await openStore();
  });

  afterEach(async () => {
    await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
    await store.close();
  });

  async function start(...jobs: Job[]) {
    const lines: { job?: string; err: Error }[] = [];
    const logged = gate();
    const write = (line: string) => {
      lines.push(JSON.parse(line));
      logged.open();
    };
    const scheduler = await startScheduler({ ...store.urls, jobs, log: pino({}, { write }) });
    cleanUps.push(scheduler.stop);
    return { ...scheduler, lines, logged: logged.opened };
  }

  async function startProcess(options: { skewMs?: number; hangs?: boolean }) {
    const script = fileURLToPath(new URL('scheduler-process.ts', import.meta.url));
    const args = ['--import', '@swc-node/register/esm-register', script];
    const child = spawn(process.execPath, [...args, JSON.stringify({ store: store.urls, ...options })], {
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    cleanUps.push(() => child.kill('SIGKILL'));
    await once(child.stdout, 'data');
    return child;
  }

  test('first starts at once make one job, which runs once an interval among them all', async () => {
    const [quick, hourly] = [countingJob('quick', 50), countingJob('hourly', HOUR_MS)];
    await Promise.all([1, 2, 3, 4].map(() => start(quick, hourly)));
    await hourly.started(1);
    await quick.again(10);
    expect(hourly.starts).toBe(1);
    expect((await store.rows()).map((row) => row.name).sort()).toEqual(['hourly', 'quick']);
  });

  test('a slow job neither holds up a quick one nor starts again in any process', async () => {
    const { open, opened } = gate();
    cleanUps.push(open);
    const [quick, slow] = [countingJob('quick', 50), countingJob('slow', 50, () => opened)];
    await Promise.all([start(slow, quick), start(slow, quick)]);
    await slow.started(1);
    await quick.again(10);
    expect(slow.starts).toBe(1);
  });

  test('a job that throws recurs, and is logged once for one cause', async () => {
    const broken = countingJob('broken', 50, () => Promise.reject(new Error('no luck')));
    const { lines } = await start(broken);
    await broken.started(4);
    expect(lines).toMatchObject([{ job: 'broken', err: { message: 'no luck' } }]);
  });

  test('stop waits for a running job and unlocks it', async () => {
    const { open, opened } = gate();
    const order: string[] = [];
    const slow = countingJob('slow', 50, () => opened.then(() => order.push('finished')));
    const witness = countingJob('witness', 50);
    const [scheduler] = await Promise.all([start(slow), start(witness)]);
    await slow.started(1);
    const stopped = scheduler.stop().then(() => order.push('stopped'));
    await witness.again(4);
    open();
    await stopped;
    expect(order).toEqual(['finished', 'stopped']);
    expect(await store.rows()).toContainEqual({ name: 'slow', lockedAt: null });
  });

  test('jobs resume after the store is wiped', async () => {
    const hourly = countingJob('hourly', HOUR_MS);
    await start(hourly);
    await hourly.started(1);
    await store.wipe();
    await hourly.started(2);
    expect(await store.rows()).toHaveLength(1);
  });

  test('an outage of the store is logged, and jobs resume after it', async () => {
    const quick = countingJob('quick', 50);
    const { lines, logged } = await start(quick);
    await quick.started(1);
    const bringBack = await store.takeAway();
    await logged;
    await bringBack();
    await quick.again(3);
    expect(lines[0]).toMatchObject({ msg: expect.stringContaining('store failed') });
  });

  test('a job left far in the future is brought back', async () => {
    const hourly = countingJob('hourly', HOUR_MS);
    const first = await start(hourly);
    await hourly.started(1);
    await first.stop();
    await store.shift(HOUR_MS);
    await start(hourly);
    await hourly.started(2);
    expect(await store.rows()).toHaveLength(1);
  });

  test('the job of a killed process is taken over within ten seconds, though its clock was slow', async () => {
    const child = await startProcess({ hangs: true, skewMs: -HOUR_MS });
    child.kill('SIGKILL');
    const [heir, witness] = [countingJob('job', 50), countingJob('witness', 50)];
    await start(heir, witness);
    await witness.started(3);
    expect(heir.starts).toBe(0);
    await store.shift(-10_000);
    await witness.again(3);
    expect(heir.starts).toBeGreaterThan(0);
  });

  test('a process with a fast clock leaves its job due for others, and ends by itself after stop', async () => {
    const child = await startProcess({ skewMs: 5 * 60_000 });
    child.stdin.end();
    expect(await once(child, 'exit')).toEqual([0, null]);
    const heir = countingJob('job', 50);
    await start(heir);
    await heir.started(2);
  });
}
