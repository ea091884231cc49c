import type { Message } from '../transport/signing.ts';

/** Fills in a template's placeholders. */
export type Template = (message: Message, signature: string) => string;

const PLACEHOLDER = /\{(\w+)\}/;

const VALUES: Record<string, Template> = {
  id: ({ id }) => id,
  // A batch is retried as a whole, so its own id is what stays the same on every retry.
  deliveryId: ({ deliveryId, id }) => deliveryId ?? id,
  attemptId: ({ attemptId }) => attemptId,
  eventType: ({ eventType }) => eventType ?? '',
  timestamp: ({ timestamp }) => String(timestamp),
  timestampMs: ({ timestamp }) => String(timestamp * 1000),
  isoTimestamp: ({ timestamp }) => new Date(timestamp * 1000).toISOString(),
  signature: (_, signature) => signature,
};

/** The placeholders that describe the request, and so may stand in any template. */
export const MESSAGE_PLACEHOLDERS = Object.keys(VALUES).filter((name) => name !== 'signature');

export function placeholdersIn(text: string): string[] {
  return text.split(PLACEHOLDER).filter((_, index) => index % 2 === 1);
}

/** The text's placeholders must have been checked. */
export function compileTemplate(text: string): Template {
  const parts = text
    .split(PLACEHOLDER)
    .flatMap((part, index): Template[] => (index % 2 === 1 ? [VALUES[part]!] : part ? [() => part] : []));
  return (message, signature) => {
    let filled = '';
    for (const part of parts) filled += part(message, signature);
    return filled;
  };
}
