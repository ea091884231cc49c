import { checkEventType } from '../base/event-types.ts';
import { inSlices, type Work } from '../base/time-slices.ts';
import { checkPayload } from '../delivery/publishing/check-event.ts';
import { checkFilter, Subject, type Verdict } from '../delivery/publishing/filter.ts';
import type { Call } from './call.ts';

export type { Verdict };

function* tryFilter({ core }: Call, filter: string, type: string, payload: string): Work<Verdict> {
  const expression = checkFilter('filter', filter);
  yield;
  checkPayload('payload', payload, core.limits);
  yield;
  const subject = new Subject({ type: checkEventType('type', type), payload });
  return expression ? subject.judge(expression) : { matches: true, error: null };
}

export function testFilter(call: Call, filter: string, type: string, payload: string): Promise<Verdict> {
  return inSlices(call.caller.tenantId ?? '', tryFilter(call, filter, type, payload));
}
