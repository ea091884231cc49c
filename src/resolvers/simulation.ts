import { Arg, Authorized, Ctx, Query, Resolver } from 'type-graphql';
import { replayPolicy, simulatePolicy, type ReplayResult } from '../features/simulation/index.ts';
import type { Simulation } from '../policies/index.ts';
import { PolicyReplay, ReplayPolicyInput, SimulatePolicyInput, SimulationType } from '../schema/simulation.ts';
import type { Context } from './context.ts';

@Resolver()
export class SimulationResolver {
  @Authorized('ADMIN')
  @Query(() => SimulationType, {
    description: 'Plays a scripted receiver against a policy or a draft. Nothing is sent. Needs ADMIN.',
  })
  simulatePolicy(
    @Ctx() context: Context,
    @Arg('input', () => SimulatePolicyInput, { description: 'What to play.' }) input: SimulatePolicyInput,
  ): Promise<Simulation> {
    return simulatePolicy(context, input);
  }

  @Authorized('ADMIN')
  @Query(() => PolicyReplay, {
    description: 'Puts recorded attempts to a policy or a draft. Nothing is sent. Needs ADMIN.',
  })
  replayPolicy(
    @Ctx() context: Context,
    @Arg('input', () => ReplayPolicyInput, { description: 'What to replay.' }) input: ReplayPolicyInput,
  ): Promise<ReplayResult> {
    return replayPolicy(context, input);
  }
}
