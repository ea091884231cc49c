import { groupBy } from '../../base/collections.ts';
import { Pump } from '../../base/pump.ts';
import type { Due } from '../../db/queue/read-ready.ts';
import type { Core } from '../core.ts';
import type { Result } from './courier.ts';
import type { Lane } from './lane.ts';
import type { Lease } from './lease.ts';
import { record, type Behind } from './record.ts';

/** Plain successes wait this long, or until there are this many, for others to share their commit. */
const LINGER_MS = 50;
const ENOUGH_ROWS = 512;
/** Past this many unrecorded deliveries no request starts, which bounds memory and what a crash can repeat. */
const MOST_ROWS = 4096;

/** Collects results, commits them in sets, and only then lets the lanes forget them. While the database is away, it keeps them. */
export class Recorder {
  private readonly results: Result[] = [];
  private readonly behind: Behind[] = [];
  private rows = 0;
  private isInDoubt = false;
  private timer?: NodeJS.Timeout;
  private readonly pump = new Pump(
    () => this.flush(),
    (err) => this.core.log.warn({ err }, 'Could not record attempts; will try again'),
  );

  constructor(
    private readonly core: Core,
    private readonly lease: Lease,
    private readonly onRoom: () => void,
  ) {}

  get isFull(): boolean {
    return this.rows >= MOST_ROWS;
  }

  add(result: Result): void {
    const { lane, rows, outcome } = result;
    this.results.push(result);
    this.rows += rows.length;
    const isAwaited = outcome.errorCode !== null || rows[0]!.key !== null || !lane.isWell;
    if (isAwaited || this.results.length >= ENOUGH_ROWS) this.pump.kick();
    else this.timer ??= setTimeout(() => this.pump.kick(), LINGER_MS);
  }

  park(lane: Lane, rows: Due[]): void {
    if (rows.length === 0) return;
    this.behind.push({ lane, rows });
    this.pump.kick();
  }

  stop(): Promise<void> {
    clearTimeout(this.timer);
    return this.pump.stop();
  }

  private async flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const results = this.results.splice(0);
    const behind = this.behind.splice(0);
    if (results.length + behind.length === 0) return;
    try {
      await this.commit(results, behind);
    } catch (error) {
      this.isInDoubt = true;
      this.results.unshift(...results);
      this.behind.unshift(...behind);
      throw error;
    }
    this.isInDoubt = false;
    this.core.meters.countRequests(results.map(({ outcome }) => outcome));

    for (const { lane, rows } of behind) lane.buffer.releaseParked(rows);
    for (const { lane, rows, outcome } of results) {
      this.rows -= rows.length;
      lane.buffer.release(rows);
      if (outcome.errorCode) lane.slotsTaken--;
    }
    for (const lane of new Set([...results, ...behind].map((entry) => entry.lane))) lane.wake(lane);
    this.onRoom();
  }

  private async commit(results: Result[], behind: Behind[]): Promise<void> {
    const { workerId } = this.lease;
    const isOurs = ({ lane }: Behind): boolean => lane.workerId === workerId;
    const entries = {
      workerId,
      results: results.filter(isOurs),
      behind: behind.filter(isOurs),
      isInDoubt: this.isInDoubt,
    };
    const standings = await this.core.hot.transaction((session) => record(this.core, session, entries));
    if (standings.length === 0) return;
    const byWebhook = groupBy(entries.results, ({ lane }) => lane.id);
    for (const standing of standings) byWebhook.get(standing.id)![0]!.lane.learn(standing);
  }
}
