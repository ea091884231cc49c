import { findUses } from '../../db/policies.ts';
import type { Core } from '../../delivery/index.ts';
import { alertOperator } from '../../delivery/notices.ts';
import { DAY_MS } from './sweep.ts';

/** Tells the operator of each policy that is saved or assigned and does not work as written. */
export async function reportProblems(core: Core): Promise<void> {
  const { db, log, policies } = core;
  const { edition } = policies;
  const names = [...edition.catalog.all(), ...(await findUses(db))].map(({ name }) => name);
  for (const name of new Set([...names, edition.defaultName])) {
    const { problems } = edition.named(name);
    if (problems.length === 0) continue;
    log.error({ policy: name, problems }, 'A policy does not work as written');
    const message = `The policy "${name}" does not work as written: ${problems[0]}`;
    await alertOperator(core, db, { kind: 'MODULE_FAULT', subject: message, message, isQuiet: true, everyMs: DAY_MS });
  }
}
