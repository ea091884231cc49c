import { alertOperator } from '../../queue/index.ts';
import { findUses } from '../policy-store/index.ts';
import type { RetentionDeps } from './deps.ts';
import { DAY_MS } from './sweep.ts';

/** Tells the operator of each policy that is saved or assigned and does not work as written. */
export async function reportProblems(deps: RetentionDeps): Promise<void> {
  const { db, log, policies } = deps;
  const { snapshot } = policies;
  const names = [...snapshot.catalog.all(), ...(await findUses(db))].map(({ name }) => name);
  for (const name of new Set([...names, snapshot.defaultName])) {
    const { problems } = snapshot.named(name);
    if (problems.length === 0) continue;
    log.error({ policy: name, problems }, 'A policy does not work as written');
    const message = `The policy "${name}" does not work as written: ${problems[0]}`;
    await alertOperator(deps, db, { kind: 'MODULE_FAULT', subject: message, message, isQuiet: true, everyMs: DAY_MS });
  }
}
