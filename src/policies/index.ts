export { PolicyCatalog, type CatalogSources, type SavedPolicy } from './catalog.ts';
export {
  defineModule,
  SLOTS,
  type AttemptFacts,
  type Fault,
  type NotifyFacts,
  type PolicyModule,
  type RetentionScope,
  type Slot,
  type SlotDecisions,
  type SlotFacts,
  type SlotModule,
} from './contract.ts';
export { decide, type Facts, type PolicyNotice, type Verdict } from './decide.ts';
export {
  definitionJsonSchema,
  type CompleteDefinition,
  type ModuleChoice,
  type PolicyDefinition,
} from './definition.ts';
export { parseDefinition } from './parse.ts';
export { duration } from './options.ts';
export { afterEnable, isProbing, notBeforeMs } from './pacing.ts';
export { keepFor, ruleFor, type Policy, type PolicySource, type Rule } from './policy.ts';
export { DEFAULT_POLICY } from './presets.ts';
export type { ModuleDescription } from './registry.ts';
export { scheduleOf, type ScheduledAttempt } from './schedule.ts';
export {
  Replay,
  type Finding,
  type RecordedAttempt,
  type ReplayReport,
  type ReplaySample,
} from './simulation/replay.ts';
export { parseScript, type ScriptStep } from './simulation/script.ts';
export { simulateInTurns, simulateScript, type Scenario } from './simulation/simulate.ts';
export type { Simulation, TimelineEntry } from './simulation/timeline.ts';
