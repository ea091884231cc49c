import type { RequestContext } from '../../api/index.ts';
import { readActions } from './sql/actions.ts';

export function listAuditActions({ deps }: RequestContext): Promise<string[]> {
  return readActions(deps.db);
}
