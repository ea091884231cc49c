import { z } from 'zod';
import { SetupError } from '../base/errors.ts';
import { SLOTS, type PolicyModule, type Slot, type SlotModule } from './contract.ts';
import { exponential } from './modules/exponential.ts';
import { failingFor } from './modules/failing-for.ts';
import { statusRules } from './modules/status-rules.ts';
import { table } from './modules/table.ts';
import { thresholds } from './modules/thresholds.ts';
import { window } from './modules/window.ts';
import { inputJsonSchema, type JsonSchema, NAME, NAME_RULE, strictly } from './validation.ts';

const BUILT_IN: PolicyModule[] = [table, exponential, statusRules, thresholds, failingFor, window];

export interface ModuleDescription {
  slot: Slot;
  name: string;
  description: string | null;
  isBuiltIn: boolean;
  /** The options as a policy writes them. */
  optionsSchema: JsonSchema;
}

/** A config file may be JavaScript, or run without a type check. */
function problemOf(module: Partial<PolicyModule> | null | undefined): string | null {
  if (!module?.slot || !SLOTS.includes(module.slot)) return `slot must be one of ${SLOTS.join(', ')}`;
  if (typeof module.name !== 'string' || !NAME.test(module.name)) return `name ${NAME_RULE}`;
  if (!(module.options instanceof z.ZodType)) return 'options must be a zod schema, such as z.object({})';
  return typeof module.decide === 'function' ? null : 'decide must be a function';
}

/** The built-in modules and the config file's, by slot and name. */
export class ModuleRegistry {
  private readonly modules: PolicyModule[] = [];

  constructor(custom: readonly PolicyModule[]) {
    for (const [index, module] of [...BUILT_IN, ...custom].entries()) {
      const field = `modules[${index - BUILT_IN.length}]`;
      const problem = problemOf(module);
      if (problem) throw new SetupError(`${field}: ${problem}`);
      if (this.find(module.slot, module.name)) {
        throw new SetupError(`${field}: there is already a ${module.slot} module "${module.name}"; rename this one`);
      }
      this.modules.push({ ...module, options: strictly(module.options) });
    }
  }

  find<S extends Slot>(slot: S, name: string): SlotModule<S> | undefined {
    return this.modules.find((module) => module.slot === slot && module.name === name) as SlotModule<S> | undefined;
  }

  namesIn(slot: Slot): string[] {
    return this.modules.filter((module) => module.slot === slot).map(({ name }) => name);
  }

  describe(): ModuleDescription[] {
    return this.modules.map(({ slot, name, description, options }, index) => ({
      slot,
      name,
      description: description ?? null,
      isBuiltIn: index < BUILT_IN.length,
      optionsSchema: inputJsonSchema(options),
    }));
  }
}
