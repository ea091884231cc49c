import type { Session } from '../../db/database.ts';
import { PolicyCatalog, type Policy, type PolicyModule } from '../../policies/index.ts';
import {
  addVersions,
  findRetired,
  findVersions,
  readPolicySettings,
  readSaved,
  type Assignment,
  type VersionText,
} from './sql/policies.ts';

export interface ConfiguredPolicies {
  modules: PolicyModule[];
  policies: Record<string, unknown>;
  defaultPolicy: string;
}

export interface Assigned {
  policyName: string | null;
}

const CAUSES = {
  PRESET: 'Came with a release',
  CONFIG: 'Set in the config file',
  SAVED: 'Inherited from a preset or the config file',
};

export function versionTextOf({ name, source, written, definition }: Policy): VersionText {
  return { name, source, written: JSON.stringify(written), definition: JSON.stringify(definition) };
}

/** The presets, the config file's policies and the saved ones, whose versions are not yet known. */
export async function readCatalog(
  session: Session,
  { modules, policies }: ConfiguredPolicies,
  previous: PolicyCatalog,
): Promise<PolicyCatalog> {
  const saved = (await readSaved(session)).map(({ name, written }) => ({
    name,
    version: 0,
    definition: JSON.parse(written) as unknown,
  }));
  return new PolicyCatalog({ modules, configured: policies, saved, previous });
}

/**
 * A policy's version is the newest recorded one that says the same, and is recorded now if there is none. So every
 * decision names what it was made by, even while the processes of a rolling restart have different config files.
 */
async function numberVersions(session: Session, catalog: PolicyCatalog, now: Date): Promise<void> {
  const texts = catalog.all().map(versionTextOf);
  for (;;) {
    const versions = await findVersions(session, texts);
    const unrecorded = texts.filter(({ name }) => !versions.has(name));
    if (unrecorded.length === 0) return catalog.renumber(versions);
    const added = unrecorded.map((text) => ({ ...text, author: null, authorKeyId: null, cause: CAUSES[text.source] }));
    await addVersions(session, added, now);
  }
}

async function reviveRetired(session: Session, catalog: PolicyCatalog): Promise<Map<string, Policy>> {
  const names = catalog.all().map(({ name }) => name);
  const retired = new Map<string, Policy>();
  for (const { written, definition, ...origin } of await findRetired(session, names)) {
    const policy = catalog.revive({ ...origin, written: JSON.parse(written) }, JSON.parse(definition));
    const problem = `it no longer exists, so its version ${policy.version} stays in force where it is assigned; restore it, or assign another`;
    retired.set(policy.name, { ...policy, problems: [problem, ...policy.problems] });
  }
  return retired;
}

/** All policies as they stood at one revision. */
export class PolicySnapshot {
  constructor(
    readonly revision: number,
    readonly catalog: PolicyCatalog,
    readonly defaultName: string,
    private readonly fallback: Policy,
    /**
     * Policies that were deleted or have left the config file. They stay in force where they are assigned, since the
     * default might delete rows sooner.
     */
    private readonly retired: ReadonlyMap<string, Policy> = new Map(),
  ) {}

  /** Needs the lock on policies. */
  static async read(
    session: Session,
    catalog: PolicyCatalog,
    configuredDefault: string,
    now: Date,
  ): Promise<PolicySnapshot> {
    const { revision, defaultName } = await readPolicySettings(session);
    await numberVersions(session, catalog, now);
    const retired = await reviveRetired(session, catalog);
    return new PolicySnapshot(
      revision,
      catalog,
      defaultName ?? configuredDefault,
      catalog.get(configuredDefault)!,
      retired,
    );
  }

  find(name: string): Policy | undefined {
    return this.catalog.get(name) ?? this.retired.get(name);
  }

  /** A name of which nothing is known gets the config's default, with nothing deleted, skipped or halted at once. */
  named(name: string): Policy {
    return (
      this.find(name) ?? {
        ...this.fallback,
        retention: () => ({ keepMs: null }),
        whileDisabled: { ...this.fallback.whileDisabled, waiting: 'hold', newEvents: 'hold' },
        problems: [`"${name}" is assigned but unknown, so "${this.fallback.name}" decides and nothing is deleted`],
      }
    );
  }

  /** The webhook's own policy, else its tenant's, else the default. */
  inForce(webhook: Assigned | null, tenant: Assigned | null): Policy {
    return this.named(webhook?.policyName ?? tenant?.policyName ?? this.defaultName);
  }

  assignedTo({ webhookPolicy, tenantPolicy }: Assignment): Policy {
    return this.inForce({ policyName: webhookPolicy }, { policyName: tenantPolicy });
  }
}
