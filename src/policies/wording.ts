import { formatDuration, formatRoughly } from '../base/duration.ts';
import type { Incident } from '../base/health.ts';
import type { AttemptError } from '../base/outcome.ts';
import type { AttemptFacts } from './contract.ts';
import type { WhileDisabled } from './definition.ts';

export type Failure = Pick<AttemptFacts['response'], 'status' | 'errorCode'>;

const FAILURES: Partial<Record<AttemptError, string>> = {
  TIMEOUT: 'timeout',
  DNS: 'DNS failure',
  CONNECTION: 'connection failure',
  TLS: 'TLS failure',
  PROTOCOL: 'malformed response',
  BLOCKED_ADDRESS: 'blocked address',
  OAUTH2: 'failure to get a token',
  BROKER: "the broker's refusal",
  TOO_LARGE: 'oversized message',
};

/** In the reason of the attempt at which a policy disabled its webhook. */
export const HAS_DISABLED = '; disabled the webhook';

export function describeFailure({ status, errorCode }: Failure): string {
  return (errorCode && FAILURES[errorCode]) ?? `HTTP ${status}`;
}

/** A module may give an empty reason. */
export function withReasons(text: string, ...reasons: string[]): string {
  const given = reasons.filter(Boolean).join('; ');
  return given ? `${text} (${given})` : text;
}

function lastStatus(response: Failure): string {
  return `Last status code: ${response.status || `none (${describeFailure(response)})`}.`;
}

export function describeAge({ sinceMs }: Incident, nowMs: number): string {
  return `every attempt has failed for ${formatRoughly(Math.max(nowMs - sinceMs, 0))}`;
}

/** The last failure is unknown once retention has removed it. */
export function failingMessage(reason: string, last: Failure | null): string {
  return `${withReasons('The webhook is failing', reason)}.${last ? ` ${lastStatus(last)}` : ''}`;
}

export function recoveredMessage(reason: string): string {
  return `${withReasons('The webhook has recovered', reason)}.`;
}

const WAITING = { hold: 'held until it is enabled', fail: 'halted' };
const NEW_EVENTS = { hold: 'held', skip: 'stored but not queued for it', fail: 'recorded as halted' };

export function disabledMessage(whileDisabled: WhileDisabled, reason: string, facts: AttemptFacts): string {
  const { waiting, newEvents, holdForMs } = whileDisabled;
  const sentences = [
    `${withReasons('The webhook was disabled', reason)}.`,
    lastStatus(facts.response),
    `Waiting deliveries are ${WAITING[waiting]}, and new events are ${NEW_EVENTS[newEvents]}.`,
  ];
  if (waiting === 'hold' || newEvents === 'hold') {
    const start = new Date(facts.nowMs + holdForMs).toISOString();
    sentences.push(`Held deliveries will start to be halted after ${formatDuration(holdForMs)}, at ${start}.`);
  }
  return sentences.join(' ');
}
