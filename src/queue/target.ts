import { Any } from 'typeorm';
import { byId, distinct } from '../base/collections.ts';
import type { Session } from '../db/database.ts';
import type { Destination, Destinations } from '../destinations/index.ts';
import { Tenant } from '../entities/tenant.ts';
import { Webhook, type Credentials } from '../entities/webhook.ts';
import type { Vault } from '../secrets/index.ts';
import { BUILT_IN_SIGNERS } from '../signers/index.ts';
import { AddressRules, createSigning, ServiceFaultError, type Signing } from '../transport/index.ts';
import type { CompiledSigner, Signer } from '../transport/signing.ts';

export interface TargetOptions {
  allowNetworks: string[];
  signers: Signer[];
}

/** A webhook with its tenant: all that decides how it is sent to. */
export interface Target {
  webhook: Webhook;
  tenant: Tenant;
}

/** A target's destination and signing keys, good until the next of its secrets expires. */
interface OpenedTarget {
  destination: Destination;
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

/** Decrypts a target's credentials once, and keeps its destination and keys for as long as the target is in use. */
export class Targets {
  private readonly cache = new WeakMap<Target, OpenedTarget>();
  private readonly commonRules: AddressRules;
  /** The config file's come first, so that one named like a built-in signer replaces it. */
  private readonly signers: Signer[];

  constructor(
    private readonly vault: Vault,
    private readonly destinations: Destinations,
    private readonly options: TargetOptions,
  ) {
    this.commonRules = new AddressRules(options.allowNetworks);
    this.signers = [...options.signers, ...BUILT_IN_SIGNERS];
  }

  get signerNames(): string[] {
    return distinct(this.signers.map(({ name }) => name));
  }

  /** A signer with code of its own tells nothing about its scheme, so it is not among these. */
  compiledSigner(signerName: string | null): CompiledSigner | undefined {
    const signer = this.signers.find(({ name }) => name === signerName);
    return signer && 'withSecrets' in signer ? signer : undefined;
  }

  rulesFor(tenant: Pick<Tenant, 'allowNetworks'> | null): AddressRules {
    if (!tenant?.allowNetworks.length) return this.commonRules;
    return new AddressRules([...this.options.allowNetworks, ...tenant.allowNetworks]);
  }

  open(target: Target, nowMs: number): OpenedTarget {
    let opened = this.cache.get(target);
    if (!opened || opened.untilMs <= nowMs) this.cache.set(target, (opened = this.decrypt(target, nowMs)));
    return opened;
  }

  private credentialsOf({ id, credentials }: Webhook): Credentials {
    try {
      return this.vault.open<Credentials>(credentials, id);
    } catch (cause) {
      throw new ServiceFaultError('SECRETS', `The secrets of ${id} do not open with the master key`, { cause });
    }
  }

  private decrypt({ webhook, tenant }: Target, nowMs: number): OpenedTarget {
    const signer = this.signers.find(({ name }) => name === webhook.signer);
    if (webhook.signer && !signer)
      throw new ServiceFaultError('SIGNER', `The signer "${webhook.signer}" is not in the config file`);
    const credentials = this.credentialsOf(webhook);
    const live = credentials.secrets.filter(({ expiresMs }) => expiresMs === null || expiresMs > nowMs);
    // A custom header replaces any other of its name, and a fixed text is never a valid signature.
    const reserved = this.compiledSigner(webhook.signer)?.signatureHeaders ?? [];
    const headers = Object.fromEntries(
      Object.entries(credentials.headers).filter(([name]) => !reserved.includes(name.toLowerCase())),
    );
    return {
      destination: this.destinations.create(webhook, { ...credentials, headers }, this.rulesFor(tenant)),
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
