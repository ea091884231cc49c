import { Any } from 'typeorm';
import { byId, distinct } from '../base/collections.ts';
import type { Session } from '../db/database.ts';
import { Tenant } from '../entities/tenant.ts';
import { Webhook, type Credentials } from '../entities/webhook.ts';
import type { Vault } from '../secrets/index.ts';
import {
  AddressRules,
  createSigning,
  endpointOf,
  LocalFault,
  type Endpoint,
  type SignerModule,
  type Signing,
} from '../transport/index.ts';

export interface TargetOptions {
  allowNetworks: string[];
  signers: SignerModule[];
}

/** A webhook with its tenant: all that decides how it is sent to. */
export interface Target {
  webhook: Webhook;
  tenant: Tenant;
}

/** A target's address and keys, good until the next of its secrets expires. */
interface Access {
  endpoint: Endpoint;
  sign: Signing;
  /** The signer's headers that the log may show, by lower-case name. */
  safeToLog: Set<string>;
  untilMs: number;
}

export async function loadTargets({ orm }: Session, webhookIds: string[]): Promise<Target[]> {
  const webhooks = await orm.findBy(Webhook, { id: Any(webhookIds) });
  const tenants = byId(await orm.findBy(Tenant, { id: Any(distinct(webhooks.map(({ tenantId }) => tenantId))) }));
  return webhooks.flatMap((webhook) => {
    const tenant = tenants.get(webhook.tenantId);
    return tenant ? [{ webhook, tenant }] : [];
  });
}

/** Unseals a target's credentials once, and keeps the result for as long as the target itself is in use. */
export class Targets {
  private readonly accesses = new WeakMap<Target, Access>();
  private readonly commonRules: AddressRules;

  constructor(
    private readonly vault: Vault,
    private readonly options: TargetOptions,
  ) {
    this.commonRules = new AddressRules(options.allowNetworks);
  }

  get signerNames(): string[] {
    return this.options.signers.map(({ name }) => name);
  }

  rulesFor(tenant: Pick<Tenant, 'allowNetworks'> | null): AddressRules {
    if (!tenant?.allowNetworks.length) return this.commonRules;
    return new AddressRules([...this.options.allowNetworks, ...tenant.allowNetworks]);
  }

  accessTo(target: Target, nowMs: number): Access {
    let access = this.accesses.get(target);
    if (!access || access.untilMs <= nowMs) this.accesses.set(target, (access = this.unseal(target, nowMs)));
    return access;
  }

  private credentialsOf({ id, credentials }: Webhook): Credentials {
    try {
      return this.vault.open<Credentials>(credentials, id);
    } catch (cause) {
      throw new LocalFault('SECRETS', `The secrets of ${id} do not open with the master key`, { cause });
    }
  }

  private unseal({ webhook, tenant }: Target, nowMs: number): Access {
    const signer = this.options.signers.find(({ name }) => name === webhook.signer);
    if (webhook.signer && !signer)
      throw new LocalFault('SIGNER', `The signer "${webhook.signer}" is not in the config file`);
    const { secrets, password, headers } = this.credentialsOf(webhook);
    const live = secrets.filter(({ expiresMs }) => expiresMs === null || expiresMs > nowMs);
    return {
      endpoint: endpointOf({ url: webhook.url, password, headers, rules: this.rulesFor(tenant) }),
      sign: createSigning(
        live.map(({ value }) => value),
        signer,
      ),
      safeToLog: new Set(signer?.safeToLog?.map((name) => name.toLowerCase())),
      untilMs: Math.min(...live.map(({ expiresMs }) => expiresMs ?? Infinity)),
    };
  }
}

export async function targetOf({ orm }: Session, webhook: Webhook): Promise<Target> {
  return { webhook, tenant: await orm.findOneByOrFail(Tenant, { id: webhook.tenantId }) };
}
