/** Shows what a policy would decide, for a script of responses or for the logged attempts. */
export type { SimulationDeps } from './deps.ts';
export { replayPolicy, simulatePolicy, type ReplayResult } from './simulation.ts';
