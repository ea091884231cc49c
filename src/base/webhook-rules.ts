/** The fields of a webhook's input that the config file can keep for ADMIN. */
export const LOCKABLE_FIELDS = [
  'uid',
  'metadata',
  'description',
  'subscribedEvents',
  'channels',
  'filter',
  'policy',
  'headers',
  'oauth2',
  'tls',
  'notifyEmails',
  'maxConcurrency',
  'ratePerSecond',
  'ordered',
  'format',
  'envelope',
  'transform',
  'batchSize',
  'signer',
  'secret',
  'signatureScheme',
] as const;

export type LockableField = (typeof LOCKABLE_FIELDS)[number];
