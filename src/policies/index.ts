export { PolicyCatalog } from './catalog.ts';
export {
  defineModule,
  SLOTS,
  type ModuleFault,
  type PolicyModule,
  type RetentionScope,
  type Slot,
  type SlotDecisions,
  type SlotFacts,
  type SlotModule,
} from './contract.ts';
export { decide, type Verdict } from './decide.ts';
export { definitionJsonSchema, type PolicyDefinition } from './definition.ts';
export { parseDefinition } from './parse.ts';
export { duration } from './options.ts';
export { announceOverdue, noticeDueMs } from './overdue.ts';
export { afterEnable, isProbing, notBeforeMs } from './pacing.ts';
export { keepFor, ruleFor, type Policy, type PolicySource } from './policy.ts';
export { DEFAULT_POLICY } from './definition.ts';
export type { ModuleDescription } from './registry.ts';
export { scheduleOf, type ScheduledAttempt } from './schedule.ts';
export { Replay, type Finding, type RecordedAttempt, type ReplayReport } from './simulation/replay.ts';
export { parseScript } from './simulation/script.ts';
export { simulateYielding, simulateScript } from './simulation/simulate.ts';
export type { Simulation, TimelineEntry } from './simulation/timeline.ts';
