import type { Logger } from 'pino';
import { SetupError } from '../../base/errors.ts';
import { SerialTask } from '../../base/serial-task.ts';
import type { Database, Session } from '../../db/database.ts';
import type { Listener } from '../../db/listener.ts';
import { PolicyCatalog, type Policy } from '../../policies/index.ts';
import { recordNewOwners } from './lifetimes.ts';
import { PolicySnapshot, readCatalog, versionTextOf, type Assigned, type ConfiguredPolicies } from './snapshot.ts';
import { addVersions, lockPolicies, raisePolicyRevision, readPolicySettings, type NewVersion } from './sql/policies.ts';

export interface PolicyOptions extends ConfiguredPolicies {
  log: Logger;
}

/** One change to the saved policies or the default. */
export interface PolicyChange {
  write(session: Session, before: PolicySnapshot): Promise<void>;
  /** The policy that gets a new version, as does each one that inherits something new from it. */
  saved?: Pick<NewVersion, 'name' | 'author' | 'authorKeyId' | 'cause'>;
  /** May refuse the change, having seen its outcome. */
  review?(session: Session, before: PolicySnapshot, after: PolicySnapshot): Promise<void>;
  now: Date;
}

function versionsMade(
  saved: NonNullable<PolicyChange['saved']>,
  before: PolicyCatalog,
  after: PolicyCatalog,
): NewVersion[] {
  const dependents = after
    .dependentsOf(saved.name)
    .map((name) => versionTextOf(after.get(name)!))
    .filter(({ name, definition }) => definition !== versionTextOf(before.get(name)!).definition)
    .map((text) => ({ ...saved, ...text, cause: `Inherited from "${saved.name}"` }));
  return [{ ...saved, ...versionTextOf(after.get(saved.name)!) }, ...dependents];
}

/** The policies in force in this process, kept up to date with the database. */
export class PolicyCache {
  snapshot: PolicySnapshot;
  private readonly refresher: SerialTask;
  private reading?: Promise<void>;
  /** A failover can take the revision back, so revisions compare only within one connection to the database. */
  private connection = 0;
  private snapshotConnection = 0;

  constructor(
    private readonly db: Database,
    listener: Listener,
    private readonly options: PolicyOptions,
  ) {
    const catalog = new PolicyCatalog({ modules: options.modules, configured: options.policies });
    const byDefault = catalog.get(options.defaultPolicy);
    if (!byDefault) {
      throw new SetupError(`defaultPolicy: no preset or configured policy is named "${options.defaultPolicy}".`);
    }
    this.snapshot = new PolicySnapshot(-1, catalog, byDefault.name, byDefault);
    this.refresher = new SerialTask(
      () => this.refresh(),
      (err) => options.log.warn({ err }, 'Could not read the policies'),
    );
    listener.on('connected', () => this.connection++);
    for (const event of ['policy', 'setting', 'connected'] as const)
      listener.on(event, () => this.refresher.schedule());
  }

  get catalog(): PolicyCatalog {
    return this.snapshot.catalog;
  }

  /** The webhook's own policy, else its tenant's, else the default. */
  inForce(webhook: Assigned | null, tenant: Assigned | null): Policy {
    return this.snapshot.inForce(webhook, tenant);
  }

  /** Takes in every change that has been committed. One small query if there is none. Not for use in a transaction. */
  async refresh(): Promise<void> {
    const askedIn = this.connection;
    const { revision } = await readPolicySettings(this.db);
    while (this.mayBeStale || (askedIn === this.connection && this.snapshot.revision < revision)) {
      const { connection } = this;
      await (this.reading ??= this.db
        .transaction((session) => this.hold(session, 'shared'))
        .then((snapshot) => this.adopt(snapshot, connection))
        .finally(() => (this.reading = undefined)));
    }
  }

  /** The newest policies, which nobody else can change until the transaction ends. */
  async hold(session: Session, mode: 'alone' | 'shared'): Promise<PolicySnapshot> {
    await lockPolicies(session, mode);
    if ((await readPolicySettings(session)).revision === this.snapshot.revision && !this.mayBeStale)
      return this.snapshot;
    return PolicySnapshot.read(
      session,
      await readCatalog(session, this.options, this.catalog),
      this.options.defaultPolicy,
      new Date(),
    );
  }

  /** Makes the change in one transaction. It is in force here on return, and elsewhere a moment later. */
  async change({ write, saved, review, now }: PolicyChange): Promise<PolicySnapshot> {
    const { connection } = this;
    const snapshot = await this.db.transaction(async (session) => {
      const before = await this.hold(session, 'alone');
      await write(session, before);
      await raisePolicyRevision(session);
      const catalog = await readCatalog(session, this.options, this.catalog);
      if (saved) await addVersions(session, versionsMade(saved, before.catalog, catalog), now);
      const after = await PolicySnapshot.read(session, catalog, this.options.defaultPolicy, now);
      await review?.(session, before, after);
      return after;
    });
    this.adopt(snapshot, connection);
    return snapshot;
  }

  /** Records how long the rows of new webhooks and tenants are kept. */
  recordNewOwners(): Promise<void> {
    return this.db.transaction(async (session) => recordNewOwners(session, await this.hold(session, 'shared')));
  }

  async close(): Promise<void> {
    await this.refresher.stop();
    // The next start may come with another config file, before the retention job has seen the newest owners.
    await this.recordNewOwners().catch((err: unknown) => this.options.log.debug({ err }, 'Could not record lifetimes'));
  }

  /** The snapshot was read before the last reconnection, so its revision cannot be compared with the stored one. */
  private get mayBeStale(): boolean {
    return this.snapshotConnection !== this.connection;
  }

  private adopt(snapshot: PolicySnapshot, connection: number): void {
    if (connection !== this.connection || (!this.mayBeStale && snapshot.revision <= this.snapshot.revision)) return;
    [this.snapshot, this.snapshotConnection] = [snapshot, connection];
  }
}
