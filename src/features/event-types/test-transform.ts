import type { RequestContext } from '../../api/index.ts';
import { badInput } from '../../base/errors.ts';
import { checkEventType } from '../../base/event-types.ts';
import { inSlices, type Work } from '../../base/time-slices.ts';
import { checkTransform, type TransformResult } from '../../filters/index.ts';
import { checkPayload, transformEvent } from '../../queue/index.ts';

interface Trial {
  transform: string;
  type: string;
  payload: string;
}

function* tryTransform({ deps }: RequestContext, { transform, type, payload }: Trial): Work<TransformResult> {
  const expression = checkTransform('transform', transform);
  if (!expression) throw badInput('transform', 'is blank. Give a CEL expression, such as {"total": payload.total}.');
  yield;
  checkPayload('payload', payload, deps.limits);
  yield;
  const eventType = checkEventType('type', type);
  return transformEvent(expression, { eventId: deps.ids.next('evt'), messageId: null, eventType, payload });
}

export function testTransform(context: RequestContext, trial: Trial): Promise<TransformResult> {
  return inSlices(context.caller.tenantId ?? '', tryTransform(context, trial));
}
