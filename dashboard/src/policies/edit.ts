import { ApiError } from '../api/request.ts';
import { inWords } from '../text/format.ts';
import { useKept } from '../ui/kept.ts';
import type { Values } from './form/schema.ts';
import type { Policy } from './policy.ts';

export interface Edit {
  /** Left out while it is as saved. */
  definition?: string;
  /** The version that the edit began from, so that saving cannot undo someone else's change. */
  over?: Policy;
  /** What was typed for a module or an override that was then switched off. */
  unused?: Values;
}

/** The unsaved edit of the policy with this name, or of a new one. */
export function useEdit(name = ''): [Edit, (edit: Edit) => void] {
  return useKept<Edit>(`policy.${name}`, {});
}

/** For a refused save or rollback. */
export function rethrowInWords(error: unknown): never {
  if (error instanceof ApiError && error.field === 'expectedVersion')
    throw new Error('Someone else has changed this policy meanwhile. Close this to see what changed.');
  throw awayFromRules(error);
}

/** An error about a field of the rules, reworded for a screen that does not show that field. Others stay as they are. */
export function awayFromRules<Thrown>(error: Thrown): Thrown | Error {
  if (!(error instanceof ApiError) || !error.field?.startsWith('definition')) return error;
  const parts = error.field.split(/[.[\]]+/).filter(Boolean);
  const place = parts.slice(1).map((part) => (/^\d+$/.test(part) ? `entry ${Number(part) + 1}` : part));
  const problem = error.message.slice(error.field.length);
  return new Error(`The rules have a mistake. ${inWords(place.join(', ') || 'JSON')}${problem}`);
}
