import { badInput, messageOf, Refusal, SetupError } from '../base/errors.ts';
import type { PolicyModule } from './contract.ts';
import { checkDefinition, type CompleteDefinition, type PolicyDefinition } from './definition.ts';
import { lineage, LOST_SLOTS, resolve, type Entries, type Entry } from './inheritance.ts';
import { compile, type Origin, type Policy } from './policy.ts';
import { PRESETS } from './presets.ts';
import { ModuleRegistry, type ModuleDescription } from './registry.ts';
import { fieldAt, NAME, NAME_RULE } from './validation.ts';

export interface SavedPolicy {
  name: string;
  version: number;
  /** As written. */
  definition: unknown;
}

export interface CatalogSources {
  /** Those of the config file; the built-in ones are always there. */
  modules?: readonly PolicyModule[];
  configured?: Record<string, unknown>;
  saved?: readonly SavedPolicy[];
  /** A catalog with the same modules. Saved policies that have not changed since are not compiled again. */
  previous?: PolicyCatalog;
}

const SAVED_ROOT = ['definition'];
/** No policy can have this name. */
const UNNAMED = '(draft)';
const MAX_ANCESTORS = 16;

function checkName(field: string, name: string, entries: Entries): void {
  if (!NAME.test(name)) throw badInput(field, NAME_RULE);
  const source = entries.get(name)?.source;
  if (source && source !== 'SAVED') {
    const owner = source === 'PRESET' ? 'a preset' : 'set in the config file';
    throw badInput(field, `"${name}" is ${owner} and read-only; choose another name and extend it`);
  }
}

function checkSaved(definition: unknown): PolicyDefinition {
  try {
    return checkDefinition(definition, SAVED_ROOT);
  } catch {
    return LOST_SLOTS;
  }
}

function isSameJson(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

function refuseProblems(policy: Policy): Policy {
  if (policy.problems[0]) throw new Refusal('BAD_USER_INPUT', policy.problems[0]);
  return policy;
}

/** Every policy that can be assigned, compiled. Build another when a policy is saved or removed. */
export class PolicyCatalog {
  private readonly registry: ModuleRegistry;
  private readonly entries = new Map<string, Entry>();
  private readonly policies = new Map<string, Policy>();

  constructor({ modules = [], configured = {}, saved = [], previous }: CatalogSources = {}) {
    this.registry = new ModuleRegistry(modules);
    for (const [name, written] of Object.entries(PRESETS)) {
      this.entries.set(name, { source: 'PRESET', version: 1, written });
    }
    try {
      this.addConfigured(configured);
    } catch (error) {
      throw new SetupError(messageOf(error));
    }
    this.addSaved(saved, previous);
  }

  get(name: string): Policy | undefined {
    return this.policies.get(name);
  }

  /** Presets, then the config file's, then saved ones. */
  all(): Policy[] {
    return [...this.policies.values()];
  }

  /** Gives each policy the version under which it is recorded. */
  renumber(versions: ReadonlyMap<string, number>): void {
    for (const [name, version] of versions) {
      this.entries.set(name, { ...this.entries.get(name)!, version });
      this.policies.set(name, Object.freeze({ ...this.policies.get(name)!, version }));
    }
  }

  /** Compiles a recorded version by itself. A slot whose module has gone falls back and reports a fault. */
  revive(origin: Origin, definition: CompleteDefinition): Policy {
    return compile(definition, { ...origin, registry: this.registry, root: SAVED_ROOT });
  }

  /** The names of the policies that extend this one, directly or through others. */
  dependentsOf(name: string): string[] {
    return [...this.entries.keys()].filter((other) => other !== name && lineage(other, this.entries).includes(name));
  }

  /** The policy that saving this definition would make. Refuses one that is wrong, or that would break a dependent. */
  draft(givenName: string | null, definition: unknown): Policy {
    if (givenName !== null) checkName('name', givenName, this.entries);
    const name = givenName ?? UNNAMED;
    const version = (this.entries.get(name)?.version ?? 0) + 1;
    const written = checkDefinition(definition, SAVED_ROOT);
    const entries = new Map(this.entries).set(name, { source: 'SAVED', version, written });
    const policy = refuseProblems(this.build(name, entries, SAVED_ROOT));
    const dependents = this.dependentsOf(name);
    if ([name, ...dependents].some((heir) => lineage(heir, entries).length - 1 > MAX_ANCESTORS)) {
      throw badInput('definition.extends', `a policy may have ${MAX_ANCESTORS} ancestors; extend one nearer the top`);
    }
    for (const dependent of dependents) {
      const [problem] = this.build(dependent, entries, []).problems;
      if (problem && this.get(dependent)?.problems.length === 0) {
        throw badInput('definition', `would break "${dependent}", which extends it, at ${problem}`);
      }
    }
    return policy;
  }

  describeModules(): ModuleDescription[] {
    return this.registry.describe();
  }

  /** Runs before saved policies are known, so that a config file is right or wrong whatever the database holds. */
  private addConfigured(configured: Record<string, unknown>): void {
    for (const [name, definition] of Object.entries(configured)) {
      checkName(fieldAt(['policies', name]), name, this.entries);
      const written = checkDefinition(definition, ['policies', name]);
      this.entries.set(name, { source: 'CONFIG', version: 1, written });
    }
    // Parents first, so that a mistake is reported where it was written.
    const depth = (name: string): number => lineage(name, this.entries).length;
    for (const name of [...this.entries.keys()].sort((one, other) => depth(one) - depth(other))) {
      this.policies.set(name, refuseProblems(this.build(name, this.entries, ['policies', name])));
    }
  }

  /** Never throws: the service must start, so that an admin can mend what is broken. */
  private addSaved(saved: readonly SavedPolicy[], previous?: PolicyCatalog): void {
    const unshadowed = saved.filter(({ name }) => !this.entries.has(name));
    for (const { name, version, definition } of unshadowed) {
      const known = previous?.get(name)?.written;
      const written = known && isSameJson(known, definition) ? known : checkSaved(definition);
      this.entries.set(name, { source: 'SAVED', version, written });
    }
    for (const { name } of unshadowed) {
      const [known, entry] = [previous?.get(name), this.entries.get(name)!];
      const isUnchanged =
        known?.problems.length === 0 && isSameJson(known.definition, resolve(name, this.entries).definition);
      this.policies.set(
        name,
        isUnchanged ? Object.freeze({ ...known, ...entry }) : this.build(name, this.entries, SAVED_ROOT),
      );
    }
  }

  private build(name: string, entries: Entries, root: string[]): Policy {
    const { definition, problem } = resolve(name, entries);
    const policy = compile(definition, { name, ...entries.get(name)!, registry: this.registry, root });
    return problem ? Object.freeze({ ...policy, problems: [`${fieldAt([...root, 'extends'])}: ${problem}`] }) : policy;
  }
}
