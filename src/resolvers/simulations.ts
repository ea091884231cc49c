import { Ctx, Resolver } from 'type-graphql';
import { Takes } from '../schema/fields.ts';
import { PolicyReplay, ReplayPolicyInput } from '../schema/policy-replay.ts';
import { SimulatePolicyInput, SimulationType } from '../schema/simulation.ts';
import type { Call } from '../services/call.ts';
import { replayPolicy, simulatePolicy, type ReplayResult, type Simulation } from '../services/simulations.ts';
import { Reads } from './operations.ts';

@Resolver()
export class SimulationResolver {
  @Reads('ADMIN', () => SimulationType, 'Plays a scripted receiver against a policy or a draft. Nothing is sent.')
  simulatePolicy(
    @Ctx() call: Call,
    @Takes('input', () => SimulatePolicyInput, 'What to play.') input: SimulatePolicyInput,
  ): Promise<Simulation> {
    return simulatePolicy(call, input);
  }

  @Reads('ADMIN', () => PolicyReplay, 'Puts recorded attempts to a policy or a draft. Nothing is sent.')
  replayPolicy(
    @Ctx() call: Call,
    @Takes('input', () => ReplayPolicyInput, 'What to replay.') input: ReplayPolicyInput,
  ): Promise<ReplayResult> {
    return replayPolicy(call, input);
  }
}
