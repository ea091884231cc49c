import { Agent, request } from 'undici';
import type { Figures } from '../harness/figures.ts';
import { nowMs } from '../harness/time.ts';
import { peakMemoryMb } from '../harness/usage.ts';
import { AUTHORIZATION } from '../senders/hookwright.ts';
import type { Trial } from '../trial.ts';
import { drain } from './drains.ts';
import { againstOwn, ALONE, type Scenario } from './scenario.ts';

const NEWLINE = 10;

async function exportAll(trial: Trial, count: number): Promise<Figures> {
  const service = await trial.startService();
  const dispatcher = new Agent();
  trial.lifetime.defer(() => dispatcher.destroy());
  return trial.measure(service, async () => {
    const startMs = nowMs();
    const url = `${service.url}/export/deliveries?format=jsonl`;
    const { statusCode, body } = await request(url, { dispatcher, headers: AUTHORIZATION });
    if (statusCode !== 200) throw new Error(`The export answered ${statusCode}: ${await body.text()}`);
    let lines = 0;
    for await (const chunk of body as AsyncIterable<Buffer>) {
      for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) lines++;
    }
    if (lines !== count) throw new Error(`The export has ${lines} lines, not ${count}.`);
    return { perSecond: (lines * 1000) / (nowMs() - startMs), peakMb: peakMemoryMb(service.pids.sender) };
  });
}

/** The same work on 100,000 and on a million. Memory should be low, and much the same for both. */
function atTwoSizes(
  name: string,
  title: string,
  work: (size: number) => Pick<Scenario, 'run' | 'history'>,
): Scenario[] {
  const row = { label: `${title} 1 million, peak MB`, figure: 'peakMb' };
  const targets = [
    { ...row, atMost: 500 },
    { ...row, against: againstOwn(`${name}-small`), atMost: 1.2 },
  ];
  return [
    { name: `${name}-small`, title: `${title} 100,000`, senders: ALONE, targets: [], ...work(100_000) },
    { name, title: `${title} 1 million`, senders: ALONE, targets, ...work(1_000_000) },
  ];
}

export const memory: Scenario[] = [
  ...atTwoSizes('memory', 'Memory with a backlog of', (events) => ({ run: (trial) => drain(trial, { events }) })),
  ...atTwoSizes('export', 'Memory in an export of', (history) => ({
    history,
    run: (trial) => exportAll(trial, trial.scaled(history)),
  })),
];
