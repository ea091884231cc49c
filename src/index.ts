/** What a `hookwright.config.ts` imports. It loads no server code. */
export { z } from 'zod';
export {
  defineModule,
  duration,
  type PolicyDefinition,
  type PolicyModule,
  type SlotDecisions,
  type SlotFacts,
  type SlotModule,
} from './policies/index.ts';
export { defineHmacSigner, type HmacScheme } from './signers/hmac.ts';
export { defineSigner, type SignerModule } from './transport/signing.ts';
export {
  BrokerRefusal,
  defineDestination,
  type BrokerMessage,
  type DestinationModule,
  type Network,
  type Producer,
} from './destinations/module.ts';
export type { Limits } from './base/limits.ts';
export { defineConfig, type ConfigFile } from './config/define.ts';
