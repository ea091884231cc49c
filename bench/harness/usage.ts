import { existsSync, readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import type { Figures } from './figures.ts';

/** Linux reports times in hundredths of a second on every architecture that Node runs on. */
const TICKS_PER_SECOND = 100;
const HAS_PROC = existsSync('/proc/self/stat');

/** Empty once the process has ended. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** With its children, both those that live and those that have ended. */
function cpuSecondsOf(pid: number): number {
  const ticks = read(pid, 'stat').split(') ').at(-1)!.split(' ').slice(11, 15);
  const children = read(pid, `task/${pid}/children`).split(' ').filter(Boolean).map(Number);
  return [...ticks.map((count) => Number(count) / TICKS_PER_SECOND), ...children.map(cpuSecondsOf)].reduce(
    (sum, seconds) => sum + seconds,
    0,
  );
}

function snapshot(pids: Record<string, number>): Figures {
  const { user, system } = process.cpuUsage();
  return {
    ...(HAS_PROC && Object.fromEntries(Object.entries(pids).map(([name, pid]) => [name, cpuSecondsOf(pid)]))),
    load: (user + system) / 1e6,
    idle: cpus().reduce((sum, { times }) => sum + times.idle / 1000, 0),
  };
}

/** The function returned gives the CPU seconds used since by each process and by this one, and those left idle. */
export function meterCpu(pids: Record<string, number>): () => Figures {
  const before = snapshot(pids);
  return () => Object.fromEntries(Object.entries(snapshot(pids)).map(([name, now]) => [name, now - before[name]!]));
}

/** The most memory that the process has had resident. NaN where there is no /proc. */
export function peakMemoryMb(pid: number): number {
  return Number(/VmHWM:\s*(\d+)/.exec(read(pid, 'status'))?.[1]) / 1024;
}

/** What it has resident now. */
export function memoryMb(pid: number): number {
  return Number(/VmRSS:\s*(\d+)/.exec(read(pid, 'status'))?.[1]) / 1024;
}
