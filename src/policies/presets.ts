import type { CompleteDefinition, PolicyDefinition } from './definition.ts';

export const STANDARD = {
  timeout: '15s',
  backoff: { use: 'table', delays: ['5s', '5m', '30m', '2h', '5h', '10h', '14h', '20h', '24h'], jitter: 0.1 },
  responses: { use: 'status-rules', disable: [410], retryAfterUpTo: '1h' },
  notify: {
    use: 'thresholds',
    afterAttempts: 4,
    afterFailingFor: '1h',
    repeatAfter: '24h',
    cooldown: '24h',
    recovered: true,
  },
  disable: { use: 'failing-for', after: '5d', minDeliveries: 3 },
  retention: { use: 'window', keep: '30d' },
  whileDisabled: { waiting: 'hold', newEvents: 'hold', holdFor: '30d' },
  probe: { afterFailures: 50, every: '10s' },
  blockedAddress: 'retry',
  resendWithin: null,
  responseBodyChars: 2000,
  byEventType: [],
  selectable: false,
} satisfies CompleteDefinition;

const plain: PolicyDefinition = {
  timeout: '10s',
  responses: { use: 'status-rules' },
  notify: null,
  disable: null,
  probe: null,
};

export const PRESETS: Record<string, PolicyDefinition> = {
  standard: STANDARD,
  strict: {
    ...plain,
    backoff: { use: 'table', delays: ['30s', '2m', '10m', '1h'] },
    responses: { use: 'status-rules', terminal: ['4xx'] },
    whileDisabled: { waiting: 'fail', newEvents: 'skip' },
    responseBodyChars: 1000,
  },
  steady: {
    ...plain,
    backoff: { use: 'table', delays: ['30s', '2m', '10m', '1h', '6h'] },
    notify: { use: 'thresholds', afterFailingFor: '24h' },
    disable: { use: 'failing-for', after: '7d' },
    whileDisabled: { waiting: 'hold', newEvents: 'skip' },
  },
  persistent: {
    ...plain,
    timeout: '30s',
    backoff: { use: 'table', delays: ['5m', '30m', '2h', '5h', '12h', '12h', '12h', '12h', '12h', '12h'] },
    notify: { use: 'thresholds', afterAttempts: 3, repeatAfter: '4d' },
    disable: { use: 'failing-for', after: '3d' },
    whileDisabled: { waiting: 'hold', newEvents: 'skip' },
    resendWithin: '7d',
  },
  doubling: {
    ...plain,
    backoff: { use: 'exponential', first: '30s', factor: 2, max: '6h', attempts: 8 },
    whileDisabled: { waiting: 'fail', newEvents: 'fail' },
    blockedAddress: 'fail',
  },
};
