import { SCENARIOS } from './scenarios/index.ts';
import type { Scenario, Target } from './scenarios/scenario.ts';
import type { SenderName } from './senders/sender.ts';
import type { Entry } from './trial.ts';

const ALL_ENTRIES: Entry[] = SCENARIOS.flatMap((scenario) =>
  scenario.senders.flatMap((sender) => {
    const concurrencies = (sender !== 'hookwright' && scenario.concurrencies) || [undefined];
    return concurrencies.map((concurrency) => ({ scenario, sender, concurrency }));
  }),
);

/** The entries that a target of this scenario is compared with. */
export function rivalsOf(scenario: Scenario, { against }: Target): Entry[] {
  const name = against?.scenario ?? scenario.name;
  return ALL_ENTRIES.filter((entry) => entry.scenario.name === name && against?.senders.includes(entry.sender));
}

/** The scenarios' own entries and, if `withRivals`, those of other scenarios that their targets need. */
export function plan(scenarios: Scenario[], senders: readonly SenderName[], withRivals: boolean): Entry[] {
  const rivals = scenarios.flatMap((scenario) => scenario.targets.flatMap((target) => rivalsOf(scenario, target)));
  return ALL_ENTRIES.filter(
    (entry) =>
      senders.includes(entry.sender) && (scenarios.includes(entry.scenario) || (withRivals && rivals.includes(entry))),
  );
}

/** Each round starts a scenario with another sender, so that none always follows the same one. */
export function orderOfRound(entries: Entry[], round: number): Entry[] {
  return SCENARIOS.flatMap((scenario) => {
    const own = entries.filter((entry) => entry.scenario === scenario);
    const first = round % own.length;
    return [...own.slice(first), ...own.slice(0, first)];
  });
}

export function senderOf({ sender, concurrency }: Entry): string {
  return concurrency ? `${sender} at ${concurrency}` : sender;
}
