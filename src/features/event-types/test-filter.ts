import type { RequestContext } from '../../api/index.ts';
import { checkEventType } from '../../base/event-types.ts';
import { inSlices, type Work } from '../../base/time-slices.ts';
import { checkFilter, Subject, type FilterResult } from '../../filters/index.ts';
import { checkPayload } from '../../queue/index.ts';

function* tryFilter({ deps }: RequestContext, filter: string, type: string, payload: string): Work<FilterResult> {
  const expression = checkFilter('filter', filter);
  yield;
  checkPayload('payload', payload, deps.limits);
  yield;
  const subject = new Subject({ type: checkEventType('type', type), payload });
  return expression ? subject.judge(expression) : { matches: true, error: null };
}

export function testFilter(
  context: RequestContext,
  filter: string,
  type: string,
  payload: string,
): Promise<FilterResult> {
  return inSlices(context.caller.tenantId ?? '', tryFilter(context, filter, type, payload));
}
