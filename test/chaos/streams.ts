/** Attempts that the policy allows. */
export const BUDGET = 4;
export const ORDERING_KEYS = 32;

export const POLICY = {
  timeout: '30s',
  backoff: { use: 'table', delays: ['200ms', '500ms', '1s'] },
  notify: { use: 'thresholds', afterAttempts: BUDGET, repeatAfter: '1m', cooldown: '1m' },
  disable: null,
  probe: null,
};

interface Kind {
  count: number;
  settings?: object;
  /** How many attempts at event `n` its receiver fails. */
  failures?(n: number): number;
}

const KINDS: Record<string, Kind> = {
  plain: { count: 12 },
  outbox: { count: 2 },
  flaky: { count: 2, failures: (n) => (n % 5 === 0 ? 1 + (n % 3) : 0) },
  doomed: { count: 1, failures: (n) => (n % 50 === 0 ? Infinity : 0), settings: { notifyEmails: ['ops@example.com'] } },
  ordered: { count: 2, failures: (n) => (n % 97 === 0 ? 1 : 0), settings: { ordered: true } },
  batch: { count: 1, settings: { format: 'BATCH' } },
};

/** One webhook in a tenant of its own, with its events numbered from 0. */
export class Stream {
  webhookId = '';
  acknowledged = 0;
  /** By event: one bit for each attempt number that arrived, and when the last request did. */
  readonly attempts: Uint16Array;
  readonly lastSeenMs: Float64Array;
  /** By ordering key: the newest event that has arrived. */
  readonly newest = Array(ORDERING_KEYS).fill(-1);
  lastRequestMs = 0;

  constructor(
    readonly name: string,
    readonly kind: string,
    readonly total: number,
  ) {
    this.attempts = new Uint16Array(total);
    this.lastSeenMs = new Float64Array(total);
  }

  get settings() {
    return KINDS[this.kind].settings;
  }

  failuresOf(n: number) {
    return KINDS[this.kind].failures?.(n) ?? 0;
  }

  /** The attempts that event `n` takes when nothing else goes wrong. */
  attemptsDueFor(n: number) {
    return Math.min(BUDGET, this.failuresOf(n) + 1);
  }
}

export function makeStreams(events: number) {
  const names = Object.entries(KINDS).flatMap(([kind, { count }]) =>
    Array.from({ length: count }, (_, i) => [`${kind}-${i}`, kind]),
  );
  return names.map(([name, kind]) => new Stream(name, kind, Math.ceil(events / names.length)));
}
