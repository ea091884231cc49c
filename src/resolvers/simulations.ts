import { Resolver } from 'type-graphql';

@Resolver()
export class SimulationResolver {}
