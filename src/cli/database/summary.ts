import type { OnProgress, Summary } from '../../db/backup/format.ts';
import { count, megabytes } from '../shared/output.ts';

export function reportCopy(report: (status: string) => void): OnProgress {
  return (table, bytes) => report(`Copying ${table}; ${megabytes(bytes)} so far`);
}

export function describeContents({ rows }: Summary): string {
  const { webhook = 0, event = 0, delivery = 0, attempt = 0 } = rows;
  const log = `${count(event, 'event')}, ${count(delivery, 'delivery', 'deliveries')} and ${count(attempt, 'attempt')}`;
  return `${count(webhook, 'webhook')}, ${log}`;
}
