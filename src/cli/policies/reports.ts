import { formatDuration } from '../../base/duration.ts';
import type { ReplayResult } from '../../features/simulation/index.ts';
import type { Finding, ModuleFault, Simulation } from '../../policies/index.ts';
import { count, table } from '../shared/output.ts';

const FAULTS = 'faults { slot module message }';
const FINDING = '{ count samples { webhookId deliveryId attemptNumber timeMs reason } }';

const FINDINGS = {
  givenUpButDelivered: 'Given up, but in fact delivered later',
  givenUpSooner: 'Given up sooner; in fact failed too',
  givenUpUnfinished: 'Given up; real end not in the range',
  keptTrying: 'Tried again; in fact given up',
  disabled: 'Webhooks disabled',
  spared: 'Webhooks left enabled; in fact disabled',
  deliveredWhileDisabled: 'In fact delivered while it would be disabled',
};

export const SIMULATION_FIELDS = `
  timeline { elapsedMs kind event message attempt { number status errorCode result } noticeKind }
  totals { events attempts notices delivered failed halted skipped waiting }
  isTruncated isCutShort elapsedMs disabledAtMs ${FAULTS}`;

export const REPLAY_FIELDS = `
  attempts attemptsAvoided ${Object.keys(FINDINGS)
    .map((name) => `${name} ${FINDING}`)
    .join(' ')}
  notices { failing ${FINDING} disabled ${FINDING} recovered ${FINDING} }
  deleted { deliveries attempts } cutShortAt ${FAULTS}`;

function describeFaults(faults: ModuleFault[]): string[] {
  return faults.map(({ slot, module, message }) => `The ${slot} module "${module}" failed: ${message}`);
}

export function describeSimulation({
  timeline,
  totals,
  isTruncated,
  isCutShort,
  elapsedMs,
  faults,
}: Simulation): string {
  const { events, attempts, notices, ...ends } = totals;
  const fates = Object.entries(ends).flatMap(([end, amount]) => (amount > 0 ? `${amount} ${end}` : []));
  return [
    table(timeline, {
      after: (entry) => formatDuration(entry.elapsedMs),
      event: ({ event }) => event,
      what: ({ kind, attempt }) => (attempt ? `attempt ${attempt.number}` : kind.toLowerCase()),
      decision: ({ message }) => message,
    }),
    '',
    `${count(events, 'event')} (${fates.join(', ')}), ${count(attempts, 'attempt')}, ${count(notices, 'notice')}.`,
    ...(isTruncated ? ['The timeline leaves entries out; the totals count them.'] : []),
    ...(isCutShort ? [`The run reached its limit on work after ${formatDuration(elapsedMs)}.`] : []),
    ...describeFaults(faults),
  ].join('\n');
}

export function describeReplay(report: ReplayResult): string {
  const { attempts, attemptsAvoided, notices, deleted, cutShortAt, faults } = report;
  const findings: [string, Finding][] = [
    ...Object.entries(FINDINGS).map(([name, text]): [string, Finding] => [text, report[name as keyof typeof FINDINGS]]),
    ...Object.entries(notices).map(([kind, finding]): [string, Finding] => [`Notices: ${kind}`, finding]),
  ];
  return [
    `${count(attempts, 'recorded attempt')}; this policy would not have made ${attemptsAvoided.toLocaleString('en')}.`,
    '',
    table(findings, {
      finding: ([text]) => text,
      count: ([, finding]) => finding.count,
      'for example': ([, { samples }]) => samples[0]?.deliveryId,
    }),
    '',
    `Its retention would have deleted ${count(deleted.deliveries, 'delivery', 'deliveries')} and ${count(deleted.attempts, 'attempt')} by now.`,
    ...(cutShortAt ? [`The replay reached its limit on work. Go on with --since ${String(cutShortAt)}.`] : []),
    ...describeFaults(faults),
  ].join('\n');
}
