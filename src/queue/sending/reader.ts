import { groupBy } from '../../base/collections.ts';
import { SerialTask } from '../../base/serial-task.ts';
import { readReady } from '../sql/read-ready.ts';
import type { Read } from './buffer.ts';
import type { SenderDeps } from './deps.ts';
import { FairQueue } from './fair-queue.ts';
import type { Lane } from './lane.ts';
import type { Recorder } from './recorder.ts';

const RANGES_AT_ONCE = 256;
/**
 * Rows that wait long in memory fall out of the processor's cache and survive collections, and so cost more to send.
 */
const ROWS_AT_ONCE = 1024;

/** Fills the lanes that are running low, many in one statement. */
export class Reader {
  private readonly lowLanes = new FairQueue();
  private readonly task = new SerialTask(
    () => this.read(),
    (err) => this.deps.log.warn({ err }, 'Could not read the queue'),
  );

  constructor(
    private readonly deps: Pick<SenderDeps, 'hot' | 'log' | 'tracing'>,
    private readonly recorder: Recorder,
  ) {}

  offer(lane: Lane): void {
    if (!lane.buffer.needsRows) return;
    this.lowLanes.add(lane);
    this.task.schedule();
  }

  stop(): Promise<void> {
    return this.task.stop();
  }

  private async read(): Promise<void> {
    const reads: (Read & { lane: Lane; webhookId: string })[] = [];
    const leftOut: number[] = [];
    const share = Math.floor(ROWS_AT_ONCE / this.lowLanes.size);
    let size = 0;
    while (this.lowLanes.size > 0) {
      if (reads.length >= RANGES_AT_ONCE || size >= ROWS_AT_ONCE) {
        this.task.schedule();
        break;
      }
      const lane = this.lowLanes.shift()!;
      for (const read of lane.buffer.needsRows ? lane.buffer.startReads(leftOut, share) : []) {
        reads.push({ ...read, lane, webhookId: lane.id });
        size += read.size;
      }
    }
    if (reads.length === 0) return;

    try {
      const { hot, tracing } = this.deps;
      const rows = groupBy(await readReady(hot, reads, leftOut, tracing !== undefined), ({ range }) => range);
      reads.forEach((read, range) =>
        this.recorder.park(read.lane, read.lane.buffer.finishRead(read, rows.get(range) ?? [])),
      );
    } catch (error) {
      for (const read of reads) read.lane.buffer.failRead(read);
      throw error;
    } finally {
      for (const { lane } of reads) lane.wake(lane);
    }
  }
}
