import type { EntityManager } from 'typeorm';
import { grantedTo } from '../../api/index.ts';
import { badInput } from '../../base/errors.ts';
import { compilePatterns } from '../../base/event-types.ts';
import type { ApiKey } from '../../entities/api-key.ts';
import { EventType } from '../../entities/event-type.ts';

/** What stands between and around the entries of a list. A type may have these, but hardly any does. */
const LIST_PUNCTUATION = /[,;|"'`[\]{}()]/;

/**
 * Refuses a list that was given as one entry of `subscribedEvents`, where it would match nothing. An entry passes if
 * the webhook has it already, or if it matches a type in the catalogue that the caller may see.
 */
export async function refusePastedLists(
  orm: EntityManager,
  caller: ApiKey,
  patterns: string[] = [],
  stored: string[] = [],
): Promise<void> {
  const suspects = patterns.filter((pattern) => LIST_PUNCTUATION.test(pattern) && !stored.includes(pattern));
  if (suspects.length === 0) return;
  const types = await orm.find(EventType, { select: { name: true }, where: grantedTo(caller, 'name') });
  const names = types.map(({ name }) => name).filter((name) => LIST_PUNCTUATION.test(name));
  const pasted = suspects.find((pattern) => !names.some(compilePatterns([pattern])));
  if (!pasted) return;
  const mark = LIST_PUNCTUATION.exec(pasted)![0];
  throw badInput(
    'subscribedEvents',
    `the entry ${pasted} contains ${mark === '"' ? `'"'` : `"${mark}"`}, so it looks like a list, but would be read as one type. ` +
      'Give each type as an entry of its own, with no quotes or brackets in it. ' +
      'If a type really has that name, add it to the catalogue first.',
  );
}
