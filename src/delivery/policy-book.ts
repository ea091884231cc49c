import type { Logger } from 'pino';
import { SetupError } from '../base/errors.ts';
import { Pump } from '../base/pump.ts';
import type { Database } from '../db/database.ts';
import type { Listener } from '../db/listener.ts';
import { Setting } from '../entities/setting.ts';
import { PolicyCatalog, type Policy, type PolicyModule } from '../policies/index.ts';

export interface PolicyOptions {
  modules: PolicyModule[];
  policies: Record<string, unknown>;
  defaultPolicy: string;
  log: Logger;
}

interface Assigned {
  policyName: string | null;
}

/** The policies in force in this process, kept up to date with the database. */
export class PolicyBook {
  catalog: PolicyCatalog;
  private defaultName: string | null = null;
  private readonly refresher: Pump;

  constructor(
    private readonly db: Database,
    listener: Listener,
    private readonly options: PolicyOptions,
  ) {
    this.catalog = new PolicyCatalog({ modules: options.modules, configured: options.policies });
    if (!this.catalog.get(options.defaultPolicy)) {
      throw new SetupError(`defaultPolicy: no preset or configured policy is named "${options.defaultPolicy}".`);
    }
    this.refresher = new Pump(
      () => this.refresh(),
      (err) => options.log.warn({ err }, 'Could not read the policies'),
    );
    listener.on('setting', () => this.refresher.kick()).on('connected', () => this.refresher.kick());
  }

  /** The webhook's own policy, else its tenant's, else the default. */
  inForce(webhook: Assigned | null, tenant: Assigned | null): Policy {
    const name = webhook?.policyName ?? tenant?.policyName ?? this.defaultName ?? this.options.defaultPolicy;
    return this.catalog.get(name) ?? this.catalog.get(this.options.defaultPolicy)!;
  }

  async refresh(): Promise<void> {
    this.defaultName = (await this.db.orm.findOneByOrFail(Setting, { id: true })).defaultPolicy;
  }

  close(): Promise<void> {
    return this.refresher.stop();
  }
}
