import { createHash } from 'node:crypto';
import type { Credentials, DestinationSetting, Webhook } from '../entities/webhook.ts';
import { endpointOf, ServiceFaultError, type AddressRules, type Transport } from '../transport/index.ts';
import { BrokerDestination } from './broker.ts';
import type { Destination } from './destination.ts';
import { HttpDestination } from './http.ts';
import type { Network } from './module.ts';
import type { Producers } from './producers.ts';
import type { DestinationRegistry } from './registry.ts';

/** Makes each webhook's destination, from the clients that all of them share. The wiring opens and closes those. */
export class Destinations {
  constructor(
    private readonly clients: { transport: Transport; producers: Producers },
    private readonly registry: DestinationRegistry,
  ) {}

  /** Does no I/O: a destination connects when it first sends. */
  create({ id, url, destination }: Webhook, credentials: Credentials, rules: AddressRules): Destination {
    if (destination) return this.broker(id, destination, credentials.destination ?? {}, rules);
    const { password, headers } = credentials;
    const endpoint = endpointOf({ url, password, headers, rules });
    const { maskedHeaders } = endpoint;
    return new HttpDestination(this.clients.transport, { maskedHeaders, authenticate: () => endpoint });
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
    const key = createHash('sha256')
      .update(JSON.stringify([webhookId, use, written, rules.key]))
      .digest('base64');
    const source = { key, rules, connect: (network: Network) => module.connect(data, network) };
    return new BrokerDestination(this.clients.producers, source, Object.values(secrets));
  }
}
