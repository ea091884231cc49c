import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Clock } from '../base/clock.ts';
import type { Credentials, DestinationSetting, Webhook } from '../entities/webhook.ts';
import { endpointOf, ServiceFaultError, type AddressRules, type Transport } from '../transport/index.ts';
import { BrokerDestination } from './broker.ts';
import type { Destination } from './destination.ts';
import { HttpDestination } from './http.ts';
import type { Network } from './module.ts';
import { OAuth2Authentication } from './oauth2.ts';
import type { Producers } from './producers.ts';
import type { DestinationRegistry } from './registry.ts';
import { TokenRequester } from './token-request.ts';

const CACHED_TOKENS = 20_000;

function digestOf(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('base64');
}

/** Makes each webhook's destination, from the clients that all of them share. The wiring opens and closes those. */
export class Destinations {
  /** A token outlives its destination, which is made anew at each reload of the webhook. */
  private readonly tokens = new LRUCache<string, OAuth2Authentication>({ max: CACHED_TOKENS });

  constructor(
    private readonly clients: { transport: Transport; producers: Producers },
    private readonly registry: DestinationRegistry,
    private readonly clock: Pick<Clock, 'now'>,
  ) {}

  /** Does no I/O: a destination connects when it first sends. */
  create({ id, url, destination }: Webhook, credentials: Credentials, rules: AddressRules): Destination {
    if (destination) return this.broker(id, destination, credentials.destination ?? {}, rules);
    const { transport } = this.clients;
    const { password, headers, oauth2, tls } = credentials;
    const endpoint = endpointOf({ url, password, headers, rules, tls });
    const { maskedHeaders } = endpoint;
    if (!oauth2) return new HttpDestination(transport, { maskedHeaders, authenticate: () => endpoint });

    const key = digestOf(id, url, headers, oauth2, endpoint.poolKey);
    let authentication = this.tokens.get(key);
    if (!authentication) {
      authentication = new OAuth2Authentication(
        endpoint,
        new TokenRequester(transport, oauth2, { rules, tls }),
        this.clock,
      );
      this.tokens.set(key, authentication);
    }
    return new HttpDestination(transport, authentication);
  }

  private broker(
    webhookId: string,
    { use, options }: DestinationSetting,
    secrets: Record<string, string>,
    rules: AddressRules,
  ): Destination {
    const module = this.registry.find(use);
    if (!module) throw new ServiceFaultError('DESTINATION', `The destination "${use}" is not in the config file`);
    const written = { ...options, ...secrets };
    const { data, error } = module.options.safeParse(written);
    if (error) {
      const paths = error.issues.map(({ path }) => path.join('.')).join(', ');
      throw new ServiceFaultError('DESTINATION', `"${use}" no longer takes the options of ${webhookId} (${paths})`);
    }
    const key = digestOf(webhookId, use, written, rules.key);
    const source = { key, rules, connect: (network: Network) => module.connect(data, network) };
    return new BrokerDestination(this.clients.producers, source, Object.values(secrets));
  }
}
