import { parseDuration } from '../../base/duration.ts';
import { badInput, messageOf } from '../../base/errors.ts';
import type { AttemptError } from '../../base/outcome.ts';
import type { Facts } from '../decide.ts';

/** How a scripted receiver answers for a while. */
export interface ScriptStep {
  /** 0 for no response. */
  status?: number;
  /** Why there is no response; CONNECTION if left out. */
  errorCode?: AttemptError | null;
  /** The Retry-After header, as it is sent. */
  retryAfter?: string | null;
  /** Null or left out means from then on. */
  forMs?: number | null;
}

const MAX_STEPS = 50;
const MAX_CHARS = 2000;
const NO_RESPONSE = new Map<string, AttemptError>([
  ['timeout', 'TIMEOUT'],
  ['dns', 'DNS'],
  ['connection', 'CONNECTION'],
  ['refused', 'CONNECTION'],
  ['down', 'CONNECTION'],
  ['tls', 'TLS'],
  ['protocol', 'PROTOCOL'],
  ['blocked', 'BLOCKED_ADDRESS'],
]);
const NUMBERS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const NUMBER_WORD = new RegExp(`\\b(${NUMBERS.join('|')}|an?)\\b`, 'gi');
const STEP = /^(?:always )?(\w+)(?: (?:with )?retry-after:? (.+?))?(?: for (.+)| forever)?$/i;

function spokenDuration(text: string): number {
  return parseDuration(
    text.replace(NUMBER_WORD, (word) => (/^an?$/i.test(word) ? '1' : String(NUMBERS.indexOf(word.toLowerCase())))),
  );
}

function parseStep(text: string): ScriptStep {
  const [, answer = '', retryAfter, length] = STEP.exec(text) ?? [];
  const errorCode = NO_RESPONSE.get(answer.toLowerCase());
  if (!errorCode && !/^\d+$/.test(answer)) {
    const words = [...NO_RESPONSE.keys()].join(', ');
    throw new Error(`cannot read "${text}"; write a status or one of ${words}, as in "500 for 2h, then 200"`);
  }
  const step: ScriptStep = errorCode ? { status: 0, errorCode } : { status: Number(answer) };
  // The header's own unit is seconds, so here a bare number has a meaning.
  if (retryAfter) step.retryAfter = /^\d+$/.test(retryAfter) ? retryAfter : String(spokenDuration(retryAfter) / 1000);
  return { ...step, forMs: length ? spokenDuration(length) : null };
}

/** Reads text such as `500 for two hours, then 429 retry-after 60s for 10m, then 200`. */
export function parseScript(text: string): ScriptStep[] {
  if (text.length > MAX_CHARS) throw badInput('script', `has ${text.length} characters; use at most ${MAX_CHARS}`);
  const parts = text
    .split(/[,;\n]|\b(?:and )?then\b/i)
    .map((part) => part.replace(/\s+/g, ' ').trim().replace(/\.$/, ''))
    .filter(Boolean);
  let script: ScriptStep[];
  try {
    script = parts.map(parseStep);
  } catch (error) {
    throw badInput('script', messageOf(error));
  }
  checkScript(script);
  return script;
}

function problemOf({ status = 0, errorCode, forMs }: ScriptStep, isLast: boolean): string | null {
  if (status !== 0 && !(Number.isInteger(status) && status >= 200 && status <= 599)) {
    return `has the status ${status}; use 200 to 599, or 0 for no response`;
  }
  if (errorCode && status === 0 && ![...NO_RESPONSE.values()].includes(errorCode)) {
    return `has ${errorCode}, which is no cause of a missing response; give a status, or an error such as TIMEOUT`;
  }
  if (forMs == null) return isLast ? null : 'never ends; say how long it lasts, as in "500 for 2h"';
  return Number.isFinite(forMs) && forMs > 0 ? null : 'must last longer than 0s';
}

export function checkScript(script: readonly ScriptStep[]): void {
  if (script.length === 0 || script.length > MAX_STEPS) {
    throw badInput('script', `must have 1 to ${MAX_STEPS} steps, as in "500 for 2h, then 200"`);
  }
  script.forEach((step, index) => {
    const problem = problemOf(step, index === script.length - 1);
    if (problem) throw badInput('script', `step ${index + 1} ${problem}`);
  });
}

function outcomeOf({ status = 0, errorCode, retryAfter }: ScriptStep): Facts['outcome'] {
  if (status === 0) return { status, errorCode: errorCode ?? 'CONNECTION', headers: {} };
  const failure = status < 400 ? 'REDIRECT' : 'HTTP_STATUS';
  return { status, errorCode: status < 300 ? null : failure, headers: retryAfter ? { 'retry-after': retryAfter } : {} };
}

/** Once the script has run out, the receiver answers 200. */
export function answerAt(script: readonly ScriptStep[], elapsedMs: number): Facts['outcome'] {
  let endMs = 0;
  return outcomeOf(script.find(({ forMs }) => elapsedMs < (endMs += forMs ?? Infinity)) ?? { status: 200 });
}
