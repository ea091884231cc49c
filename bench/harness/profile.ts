import { readFile, writeFile } from 'node:fs/promises';

interface Profile {
  startTime: number;
  endTime: number;
  samples: number[];
  timeDeltas: number[];
}

/** Keeps the samples taken while the clock ran. V8 stamps them in microseconds of the monotonic clock. */
export async function trimProfile(file: string, startMs: number, endMs: number): Promise<void> {
  const profile = JSON.parse(await readFile(file, 'utf8')) as Profile;
  let time = profile.startTime;
  const sampleTimes = profile.timeDeltas.map((delta) => (time += delta));
  const first = sampleTimes.findIndex((at) => at >= startMs * 1000);
  const last = sampleTimes.findLastIndex((at) => at <= endMs * 1000);
  if (first < 0 || last < first) return;
  const trimmed: Profile = {
    ...profile,
    startTime: sampleTimes[first]! - profile.timeDeltas[first]!,
    endTime: sampleTimes[last]!,
    samples: profile.samples.slice(first, last + 1),
    timeDeltas: profile.timeDeltas.slice(first, last + 1),
  };
  await writeFile(file, JSON.stringify(trimmed));
}
