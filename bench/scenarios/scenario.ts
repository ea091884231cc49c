import type { Figures } from '../harness/figures.ts';
import type { SenderName } from '../senders/sender.ts';
import type { Trial } from '../trial.ts';

/** One row of the report: a figure of Hookwright's, and what it should be. With no bound, it is only shown. */
export interface Target {
  label: string;
  figure: string;
  /** The bounds are then on the ratio to the best of these senders, in this scenario unless another is named. */
  against?: { senders: readonly SenderName[]; scenario?: string };
  atLeast?: number;
  atMost?: number;
  /** A figure below this meets the target whatever its ratio. */
  orUnder?: number;
  /** Puts the row in a table of its own, under this heading. */
  section?: string;
}

export interface Scenario {
  name: string;
  title: string;
  senders: readonly SenderName[];
  /** The baselines run at each of these, and the best counts. */
  concurrencies?: number[];
  /** Starts from a database with this many deliveries, before scaling. */
  history?: number;
  /** The receiver's ports, among which the webhooks are divided. Default: one. */
  origins?: number;
  isHttps?: boolean;
  /** The HTTPS receiver demands a client certificate. */
  wantsCertificate?: boolean;
  /** Calls `trial.measure` once. */
  run(trial: Trial): Promise<Figures>;
  targets: Target[];
}

export const ALONE = ['hookwright'] as const;

export function againstOwn(scenario: string): Target['against'] {
  return { senders: ALONE, scenario };
}
