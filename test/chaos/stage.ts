import { fileURLToPath } from 'node:url';

process.env.TEST_PACKAGE ??= fileURLToPath(new URL('../..', import.meta.url));

/** Runs `play` for at most `limitMs`, cleans up whatever happens, and exits with 1 if it found problems. */
export async function stage(limitMs: number, play: (defer: (cleanUp: () => unknown) => void) => Promise<string[]>) {
  const cleanUps: (() => unknown)[] = [];
  const cutShort = new Promise<string[]>((resolve) => {
    setTimeout(() => resolve(['The run did not end in time']), limitMs);
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => resolve(['Interrupted']));
    process.on('uncaughtException', (error) => resolve([String(error.stack)]));
  });
  const problems = await Promise.race([
    play((cleanUp) => void cleanUps.push(cleanUp)).catch((error) => [error.stack]),
    cutShort,
  ]);
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
  console.log(
    problems.length === 0
      ? '\nEvery target was met.'
      : `\nMissed:\n${problems.map((problem) => `- ${problem}`).join('\n')}`,
  );
  process.exit(problems.length === 0 ? 0 : 1);
}
