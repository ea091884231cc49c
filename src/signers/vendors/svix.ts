import type { CompiledSigner } from '../../transport/signing.ts';

/** Svix's scheme is Standard Webhooks under other names, so nothing is signed twice. */
export const svix: CompiledSigner = {
  name: 'svix',
  needsHmacSecret: false,
  signsWithAll: true,
  signatureHeaders: ['svix-signature'],
  safeToLog: ['svix-id', 'svix-timestamp', 'svix-signature'],
  withSecrets: () => (message, standardSignature) => ({
    'svix-id': message.id,
    'svix-timestamp': String(message.timestamp),
    'svix-signature': standardSignature,
  }),
};
