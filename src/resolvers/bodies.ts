import { Arg, Authorized, Ctx, Query, Resolver } from 'type-graphql';
import { testTransform } from '../features/event-types/index.ts';
import { READY_TRANSFORMS } from '../filters/index.ts';
import { ReadyTransform, TransformResult } from '../schema/bodies.ts';
import { JSONText } from '../schema/scalars.ts';
import type { Context } from './context.ts';

@Resolver()
export class BodyResolver {
  @Authorized('WEBHOOKS_READ')
  @Query(() => TransformResult, {
    description: 'Tries a transform on an event. Nothing is stored or sent. Needs WEBHOOKS_READ.',
  })
  testTransform(
    @Ctx() context: Context,
    @Arg('transform', () => String, { description: 'A CEL expression.' }) transform: string,
    @Arg('type', () => String, { description: "The event's type." }) type: string,
    @Arg('payload', () => JSONText, { description: "The event's payload." }) payload: string,
  ): Promise<TransformResult> {
    return testTransform(context, { transform, type, payload });
  }

  @Authorized('WEBHOOKS_READ')
  @Query(() => [ReadyTransform], { description: 'Transforms for Slack, Discord and Teams. Needs WEBHOOKS_READ.' })
  readyTransforms(): ReadyTransform[] {
    return READY_TRANSFORMS;
  }
}
