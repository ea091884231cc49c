// A process with one job, for tests that need to kill it, skew its clock or see it end by itself.
import pino from 'pino';
import { startScheduler } from '../../src/jobs/scheduler.ts';

const { store, skewMs = 0, hangs = false } = JSON.parse(process.argv[2]);

globalThis.Date = class extends Date {
  constructor(...args: unknown[]) {
    super(...((args.length > 0 ? args : [Date.now()]) as [number]));
  }
  static now() {
    return super.now() + skewMs;
  }
  static [Symbol.hasInstance](value: unknown) {
    return Object.prototype.toString.call(value) === '[object Date]';
  }
} as DateConstructor;

async function runOnce() {
  console.log('ran');
  if (hangs) await new Promise(() => {});
  return 0;
}

const scheduler = await startScheduler({
  ...store,
  jobs: [{ name: 'job', everyMs: 50, runOnce }],
  log: pino({ level: 'silent' }),
});
process.stdin.resume().on('end', async () => {
  await scheduler.stop();
  const timers = process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout');
  process.exitCode = timers.length;
});
