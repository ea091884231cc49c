export type { SimulationDeps } from './deps.ts';
export { replayPolicy, simulatePolicy, type ReplayResult } from './simulation.ts';
