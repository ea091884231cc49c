import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../base/errors.ts';
import { isUniqueViolation } from '../../db/errors.ts';
import { OUTBOX_VERSION } from '../../db/migrations/current-outbox.ts';
import type { OutboxDeps } from './deps.ts';
import type { Source } from './sources.ts';
import { hasRows, outboxVersion, repairCursor, setPayloadLimit } from './sql/rows.ts';

/** Polled, because a NOTIFY in the application's transactions would make them commit one at a time. */
const POLL_EVERY_MS = 125;
const MAX_RETRY_MS = 5000;
const INSPECT_EVERY_MS = 30_000;

/**
 * Turns the rows of one outbox into events, without a pause while there are any. Each outbox has its own relay, so one
 * that fails delays no other.
 */
export class Relay {
  private readonly stopping = new AbortController();
  private readonly running: Promise<void>;
  private inspectAtMs = 0;
  /** Why relaying last failed, until it works again. Each cause is logged once. */
  private lastFailure: string | null = null;

  constructor(
    private readonly deps: OutboxDeps,
    private readonly source: Source,
  ) {
    this.running = this.run();
  }

  /** Lets the rows under way finish. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.running;
    await this.source.close?.();
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    for (let failures = 0; !signal.aborted;) {
      let waitMs: number;
      try {
        waitMs = (await this.round()) ? 0 : POLL_EVERY_MS;
        failures = 0;
        if (this.lastFailure) this.deps.log.info({ outbox: this.source.name }, 'The outbox is being relayed again');
        this.lastFailure = null;
      } catch (error) {
        // Losing a race for an idempotency key is not worth logging: the next round finds the winner.
        if (failures > 0 || !isUniqueViolation(error)) this.report(error);
        waitMs = Math.min(POLL_EVERY_MS * 2 ** failures++, MAX_RETRY_MS);
      }
      if (waitMs > 0) await sleep(waitMs, null, { signal }).catch(() => {});
    }
  }

  private async round(): Promise<boolean> {
    if (this.lastFailure || this.deps.clock.now() >= this.inspectAtMs) await this.inspect();
    return (await hasRows(this.source.outbox)) && this.source.relay();
  }

  private async inspect(): Promise<void> {
    const { outbox } = this.source;
    const version = await outboxVersion(outbox);
    if (version === null) throw new Error('It is missing. Run "hookwright outbox install".');
    if (version > OUTBOX_VERSION) throw new Error('A newer Hookwright has installed this outbox. Run that version.');
    await setPayloadLimit(outbox, this.deps.limits.payloadBytes);
    await repairCursor(outbox);
    this.inspectAtMs = this.deps.clock.now() + INSPECT_EVERY_MS;
  }

  private report(error: unknown): void {
    const cause = messageOf(error);
    if (cause !== this.lastFailure) {
      this.deps.log.warn({ outbox: this.source.name, cause }, 'The outbox cannot be relayed; its rows wait');
    }
    this.lastFailure = cause;
  }
}
