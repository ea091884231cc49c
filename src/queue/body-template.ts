import { createHash } from 'node:crypto';
import type { BodyFormat, Webhook } from '../entities/webhook.ts';

/**
 * A webhook's own envelope or transform, as it was at one time. A body is a function of its format, its template and its
 * events, so a retry and the log make it again from those, and no body is stored.
 */
export interface BodyTemplate extends Pick<Webhook, 'envelope' | 'transform'> {
  /** A hash of the rest, so that every process gives the same one without asking the database. */
  id: string;
  webhookId: string;
}

/** How a webhook's bodies are made today. Most webhooks have no template. */
export interface BodySettings {
  format: BodyFormat;
  template: BodyTemplate | null;
}

function templateOf(webhookId: string, content: Pick<Webhook, 'envelope' | 'transform'>): BodyTemplate {
  const hash = createHash('sha256').update(JSON.stringify([webhookId, content]));
  return { id: hash.digest().toString('base64url', 0, 15), webhookId, ...content };
}

export function bodySettingsOf({
  id,
  format,
  envelope,
  transform,
}: Pick<Webhook, 'id' | 'format' | 'envelope' | 'transform'>): BodySettings {
  // A transform's value is the whole body: it has no envelope, and joins no batch.
  if (transform) return { format: 'RAW', template: templateOf(id, { envelope: null, transform }) };
  const hasOwnEnvelope = envelope && (format === 'ENVELOPE' || format === 'BATCH');
  return { format, template: hasOwnEnvelope ? templateOf(id, { envelope, transform: null }) : null };
}
