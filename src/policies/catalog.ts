import { badInput, messageOf, Refusal, SetupError } from '../base/errors.ts';
import { SLOTS, type PolicyModule } from './contract.ts';
import { checkDefinition, inherit, parentOf, type CompleteDefinition, type PolicyDefinition } from './definition.ts';
import { compile, type Origin, type Policy } from './policy.ts';
import { DEFAULT_POLICY, PRESETS, STANDARD } from './presets.ts';
import { ModuleRegistry, type ModuleDescription } from './registry.ts';
import { fieldAt, NAME, NAME_RULE, unknown } from './validation.ts';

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
}

type Entry = Omit<Origin, 'name'>;
type Entries = ReadonlyMap<string, Entry>;

const SAVED_ROOT = ['definition'];
/** No policy can have this name. */
const UNNAMED = '(draft)';
const MAX_ANCESTORS = 16;

/**
 * Stands in for what a saved policy can no longer inherit. No module can have this name, so each slot falls back and
 * reports a fault. Inheriting from `standard` instead could delete what the lost parent would have kept.
 */
const LOST_SLOTS = Object.fromEntries(SLOTS.map((slot) => [slot, { use: '(lost)' }]));

/** The name and its ancestors, nearest first. It stops at `standard`, an unknown name or a repeated one. */
function lineage(name: string, entries: Entries): string[] {
  const names = new Set<string>();
  let current = name;
  while (current !== DEFAULT_POLICY && entries.has(current) && !names.has(current)) {
    names.add(current);
    current = parentOf(entries.get(current)!.written);
  }
  return [...names, current];
}

function resolve(name: string, entries: Entries): { definition: CompleteDefinition; problem: string | null } {
  const names = lineage(name, entries);
  const last = names.at(-1)!;
  const definition = names
    .slice(0, -1)
    .reduceRight<CompleteDefinition>(
      (parent, child) => inherit(parent, entries.get(child)!.written),
      last === DEFAULT_POLICY ? STANDARD : { ...STANDARD, ...LOST_SLOTS },
    );
  if (last === DEFAULT_POLICY) return { definition, problem: null };
  const others = [...entries.keys()].filter((other) => other !== name);
  const loop = `forms a loop (${names.join(' -> ')}); extend a policy outside it`;
  return { definition, problem: entries.has(last) ? loop : unknown('policy', last, others) };
}

function checkName(field: string, name: string, entries: Entries): void {
  if (!NAME.test(name)) throw badInput(field, NAME_RULE);
  const source = entries.get(name)?.source;
  if (source && source !== 'SAVED') {
    const owner = source === 'PRESET' ? 'a preset' : 'set in the config file';
    throw badInput(field, `"${name}" is ${owner} and read-only; choose another name and extend it`);
  }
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

  constructor({ modules = [], configured = {}, saved = [] }: CatalogSources = {}) {
    this.registry = new ModuleRegistry(modules);
    for (const [name, written] of Object.entries(PRESETS)) {
      this.entries.set(name, { source: 'PRESET', version: 1, written });
    }
    try {
      this.addConfigured(configured);
    } catch (error) {
      throw new SetupError(messageOf(error));
    }
    this.addSaved(saved);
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
      this.entries.get(name)!.version = version;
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
  private addSaved(saved: readonly SavedPolicy[]): void {
    const unshadowed = saved.filter(({ name }) => !this.entries.has(name));
    for (const { name, version, definition } of unshadowed) {
      let written: PolicyDefinition;
      try {
        written = checkDefinition(definition, SAVED_ROOT);
      } catch {
        written = LOST_SLOTS;
      }
      this.entries.set(name, { source: 'SAVED', version, written });
    }
    for (const { name } of unshadowed) this.policies.set(name, this.build(name, this.entries, SAVED_ROOT));
  }

  private build(name: string, entries: Entries, root: string[]): Policy {
    const { definition, problem } = resolve(name, entries);
    const policy = compile(definition, { name, ...entries.get(name)!, registry: this.registry, root });
    return problem ? Object.freeze({ ...policy, problems: [`${fieldAt([...root, 'extends'])}: ${problem}`] }) : policy;
  }
}
