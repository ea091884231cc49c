import type { QueuedDelivery } from '../sql/read-ready.ts';
import { TenantTotals } from '../tenant-totals.ts';

const MB = 1024 * 1024;
/** About what a row takes in memory without its payload. */
const ROW_BYTES = 512;
const TENANT_BYTES = 16 * MB;
const PROCESS_BYTES = 64 * MB;
/** A tenant that holds less keeps its full reads, and so its full batches, whatever the others hold. */
const SMALL_TENANT_BYTES = MB;

/**
 * Counts the bytes of the rows that wait in lanes. Past the budget, rows are read without their payloads; past twice
 * the budget, only a few at a time. Reading never stops, or lanes that hang would starve those that work.
 */
export class BufferBudget {
  private readonly bytes = new TenantTotals();

  hasRoomForPayloads(tenantId: string): boolean {
    return this.bytes.of(tenantId) < TENANT_BYTES && this.bytes.total < PROCESS_BYTES;
  }

  hasRoomForRows(tenantId: string): boolean {
    return this.bytes.of(tenantId) < (this.bytes.total < 2 * PROCESS_BYTES ? 2 * TENANT_BYTES : SMALL_TENANT_BYTES);
  }

  /** With 1 as rows enter a lane, and with -1 as they leave it. */
  count(tenantId: string, rows: QueuedDelivery[], sign: 1 | -1): void {
    const change = sign * rows.reduce((sum, row) => sum + ROW_BYTES + (row.payload === null ? 0 : row.payloadBytes), 0);
    this.bytes.add(tenantId, change);
  }
}
