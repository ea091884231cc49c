import { parseDuration } from '../../src/base/duration.ts';
import { HEALTHY } from '../../src/base/health.ts';
import { decide, parseScript, PolicyCatalog, simulateScript } from '../../src/policies/index.ts';

export const ms = parseDuration;
export const catalog = new PolicyCatalog();
export const preset = (name) => catalog.get(name);
export const draft = (definition, modules = []) => new PolicyCatalog({ modules }).draft('draft', definition);

export const answer = (status, headers = {}) => ({ status, errorCode: status < 300 ? null : 'HTTP_STATUS', headers });

/** The verdict on a first attempt that meets a 500 at time 0, but for `facts`. */
export const verdictOf = (policy, facts = {}) =>
  decide(policy, {
    eventType: 'invoice.paid',
    attemptNumber: 1,
    previousFailureMs: null,
    outcome: answer(500),
    health: HEALTHY,
    isDisabled: false,
    hasUrlChanged: false,
    nowMs: 0,
    random: 0.5,
    ...facts,
  });

/** A webhook that carries its health from one attempt to the next. */
export function webhookUnder(policy) {
  const webhook = {
    health: HEALTHY,
    notices: [],
    attempt(at, status, facts = {}) {
      const verdict = verdictOf(policy, { health: webhook.health, nowMs: ms(at), outcome: answer(status), ...facts });
      webhook.health = verdict.health;
      webhook.notices.push(...verdict.notices.map(({ kind }) => `${kind} ${at}`));
      return verdict;
    },
  };
  return webhook;
}

export const play = (policy, script, scenario = {}) =>
  simulateScript(policy, { script: parseScript(script), ...scenario });

export const timesOf = ({ timeline }, kind) =>
  timeline
    .filter((entry) => (entry.noticeKind ? `${entry.noticeKind} notice` : entry.kind) === kind)
    .map((entry) => entry.elapsedMs);
