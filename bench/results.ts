import { median, type Figures } from './harness/figures.ts';
import { rivalsOf, senderOf } from './plan.ts';
import type { Scenario, Target } from './scenarios/scenario.ts';
import type { Entry, Measurement } from './trial.ts';

export interface TargetResult {
  target: Target;
  value: number;
  rival?: { name: string; value: number };
  ratio?: number;
  /** Empty when there is no bound, or nothing was run to compare with. `so far`: a rival was left out, or failed. */
  result: 'met' | 'met so far' | 'missed' | 'failed' | '';
}

/** The measurements of every entry that was planned. */
export class Results {
  readonly runs: Map<Entry, Measurement[]>;
  readonly failures: { entry: Entry; message: string }[] = [];

  constructor(entries: Entry[]) {
    this.runs = new Map(entries.map((entry) => [entry, []]));
  }

  medians(entry: Entry, part: keyof Measurement = 'figures'): Figures {
    const runs = (this.runs.get(entry) ?? []).map((run) => run[part]);
    const names = new Set(runs.flatMap(Object.keys));
    return Object.fromEntries([...names].map((name) => [name, median(runs.map((run) => run[name] ?? 0))]));
  }

  targetResults(): TargetResult[] {
    return [...this.runs]
      .filter(([entry, runs]) => entry.sender === 'hookwright' && (runs.length > 0 || this.hasFailed(entry)))
      .flatMap(([entry]) => entry.scenario.targets.map((target) => this.judge(entry, target)));
  }

  private hasFailed(entry: Entry): boolean {
    return this.failures.some((failure) => failure.entry === entry);
  }

  private judge(entry: Entry, target: Target): TargetResult {
    const { figure, against, atLeast = -Infinity, atMost = Infinity, orUnder = -Infinity } = target;
    const value = this.medians(entry)[figure] ?? NaN;
    if (Number.isNaN(value) || this.hasFailed(entry)) return { target, value, result: 'failed' };
    const isWithin = (amount: number): boolean => (amount >= atLeast && amount <= atMost) || value < orUnder;
    if (atLeast === -Infinity && atMost === Infinity) return { target, value, result: '' };
    if (!against) return { target, value, result: isWithin(value) ? 'met' : 'missed' };

    const { rival, isComplete } = this.bestRival(entry.scenario, target);
    if (!rival) return { target, value, result: '' };
    const ratio = value / rival.value;
    return { target, value, rival, ratio, result: !isWithin(ratio) ? 'missed' : isComplete ? 'met' : 'met so far' };
  }

  private bestRival(scenario: Scenario, target: Target): { rival: TargetResult['rival']; isComplete: boolean } {
    const rivals = rivalsOf(scenario, target).map((entry) => ({
      name: entry.scenario === scenario ? senderOf(entry) : `${senderOf(entry)} in ${entry.scenario.name}`,
      value: this.medians(entry)[target.figure] ?? NaN,
    }));
    const measured = rivals.filter(({ value }) => !Number.isNaN(value)).sort((a, b) => a.value - b.value);
    return { rival: measured.at(target.atLeast === undefined ? 0 : -1), isComplete: measured.length === rivals.length };
  }
}
