import { checkEventType } from '../base/event-types.ts';
import { checkPayload } from '../delivery/publishing/check-event.ts';
import { checkFilter, Subject, type Verdict } from '../delivery/publishing/filter.ts';
import type { Call } from './call.ts';

export type { Verdict };

export function testFilter({ core }: Call, filter: string, type: string, payload: string): Verdict {
  const expression = checkFilter('filter', filter);
  checkPayload('payload', payload, core.limits);
  const subject = new Subject({ type: checkEventType('type', type), payload });
  return expression ? subject.judge(expression) : { matches: true, error: null };
}
