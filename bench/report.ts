import { availableParallelism, cpus, machine, totalmem, type } from 'node:os';
import { format, formatAll, percentile, type Figures } from './harness/figures.ts';
import { senderOf } from './plan.ts';
import type { Results, TargetResult } from './results.ts';
import type { Target } from './scenarios/scenario.ts';

/** More than this are a scenario's queries, which have a table of their own. */
const MAX_FIGURES_SHOWN = 8;

export interface Conditions {
  hardware: string;
  software: string;
  runs: number;
  scale: number;
}

export function describeHardware(): string {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
  return `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, ${memory}, ${type()} ${machine()}`;
}

function table(header: string[], rows: string[][]): string {
  const widths = header.map((title, i) => Math.max(title.length, ...rows.map((row) => row[i]!.length)));
  const line = (cells: string[]): string => `| ${cells.map((cell, i) => cell.padEnd(widths[i]!)).join(' | ')} |`;
  return [header, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

function boundOf({ against, atLeast, atMost, orUnder }: Target): string {
  if (atLeast === undefined && atMost === undefined) return '';
  const bound = atLeast === undefined ? `at most ${atMost}` : `at least ${atLeast}`;
  return `${bound}${against ? 'x' : ''}${orUnder ? `, or under ${orUnder}` : ''}`;
}

function targetTable(targetResults: TargetResult[]): string {
  return table(
    ['Measure', 'Hookwright', 'Compared with', 'Ratio', 'Target', 'Result'],
    targetResults.map(({ target, value, rival, ratio, result }) => [
      target.label,
      format(value),
      rival ? `${format(rival.value)} (${rival.name})` : '',
      ratio === undefined ? '' : `${ratio.toFixed(2)}x`,
      boundOf(target),
      result,
    ]),
  );
}

export function summarise(figures: Figures): string {
  const all = Object.entries(figures);
  return formatAll(Object.fromEntries(all.length > MAX_FIGURES_SHOWN ? all.slice(0, 1) : all));
}

function entryTable(results: Results): string {
  return table(
    ['Scenario', 'Sender', 'Medians', 'Range of the first', 'CPU seconds'],
    [...results.runs]
      .filter(([, runs]) => runs.length > 0)
      .map(([entry, runs]) => {
        const firsts = runs.map(({ figures }) => Object.values(figures)[0]!);
        const range = [0, 1].map((end) => format(percentile(firsts, end))).join(' to ');
        const cpu = formatAll(results.medians(entry, 'cpuSeconds'));
        return [entry.scenario.name, senderOf(entry), summarise(results.medians(entry)), range, cpu];
      }),
  );
}

export function toMarkdown(results: Results, { hardware, software, runs, scale }: Conditions): string {
  const targetResults = results.targetResults();
  const sectionOf = ({ target }: TargetResult): string => target.section ?? 'Targets';
  const failures = results.failures.map(
    ({ entry, message }) => `- ${entry.scenario.name}, ${senderOf(entry)}: ${message.split('\n')[0]}`,
  );
  return [
    `${hardware}. ${software}.`,
    `${runs === 1 ? 'One run' : `Medians of ${runs} interleaved runs`}${scale === 1 ? '' : `, at ${scale} of the stated sizes`}.`,
    ...[...new Set(targetResults.map(sectionOf))].flatMap((section) => [
      `## ${section}`,
      targetTable(targetResults.filter((result) => sectionOf(result) === section)),
    ]),
    '## Every sender',
    entryTable(results),
    ...(failures.length > 0 ? ['## Runs that failed', failures.join('\n')] : []),
  ].join('\n\n');
}

export function toJson(results: Results, conditions: Conditions): string {
  const entries = [...results.runs].map(([entry, runs]) => ({
    ...entry,
    scenario: entry.scenario.name,
    medians: results.medians(entry),
    runs,
    failures: results.failures.filter((failure) => failure.entry === entry).map(({ message }) => message),
  }));
  return `${JSON.stringify({ ...conditions, verdicts: results.targetResults(), entries }, null, 2)}\n`;
}
