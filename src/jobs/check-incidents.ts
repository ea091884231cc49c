import { raiseOverdueNotices } from '../delivery/announcing/overdue.ts';
import type { Core } from '../delivery/index.ts';
import type { Job } from './job.ts';

/** Raises the "failing" notices that fall due by time. It goes by today's policies, so a change applies at once. */
export function checkIncidents(core: Core): Job {
  return { name: 'check-incidents', everyMs: 3000, runOnce: () => raiseOverdueNotices(core) };
}
