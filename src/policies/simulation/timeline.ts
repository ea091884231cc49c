import type { AttemptError } from '../../base/outcome.ts';
import type { ModuleFault } from '../contract.ts';
import type { PolicyNotice, Verdict } from '../decide.ts';

export interface TimelineEntry {
  elapsedMs: number;
  kind: 'ATTEMPT' | 'NOTICE' | 'DISABLED' | 'HALTED' | 'SKIPPED';
  /** Which event it concerns, from 1. */
  event: number;
  message: string;
  /** For an ATTEMPT, whose `elapsedMs` is its start. */
  attempt: { number: number; status: number; errorCode: AttemptError | null; result: Verdict['status'] } | null;
  noticeKind: PolicyNotice['kind'] | null;
}

export interface Simulation {
  /** In order of time. */
  timeline: TimelineEntry[];
  /** Whether entries were left out of the timeline. The totals still count them. */
  isTruncated: boolean;
  /** Whether the run reached its limit on work before the end of its duration. */
  isCutShort: boolean;
  /** When the last thing happened. */
  elapsedMs: number;
  disabledAtMs: number | null;
  /** Every event is delivered, failed, halted, skipped or still waiting. */
  totals: Record<'events' | 'attempts' | 'notices' | 'delivered' | 'failed' | 'halted' | 'skipped' | 'waiting', number>;
  /** The first of each module. */
  faults: ModuleFault[];
}

const MAX_ENTRIES_OF_A_KIND = 500;

/** Bounded for each kind, so that a mass of attempts cannot crowd out the notices. */
export class Timeline {
  private readonly entries: TimelineEntry[] = [];
  private readonly counts = { ATTEMPT: 0, NOTICE: 0, DISABLED: 0, HALTED: 0, SKIPPED: 0 };

  add(entry: Omit<TimelineEntry, 'attempt' | 'noticeKind'> & Partial<TimelineEntry>): void {
    if (++this.counts[entry.kind] > MAX_ENTRIES_OF_A_KIND) return;
    this.entries.push({ attempt: null, noticeKind: null, ...entry });
  }

  countOf(kind: TimelineEntry['kind']): number {
    return this.counts[kind];
  }

  result(): Pick<Simulation, 'timeline' | 'isTruncated'> {
    return {
      timeline: this.entries.toSorted((one, other) => one.elapsedMs - other.elapsedMs),
      isTruncated: Object.values(this.counts).some((count) => count > MAX_ENTRIES_OF_A_KIND),
    };
  }
}

/** Adds to `kept` the faults of modules that it does not have yet. */
export function keepFirstFaults(kept: ModuleFault[], faults: readonly ModuleFault[]): void {
  for (const fault of faults) {
    if (!kept.some(({ slot, module }) => slot === fault.slot && module === fault.module)) kept.push(fault);
  }
}
