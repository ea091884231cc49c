/** The webhook has ready deliveries, from this `seq` on. */
export interface Hint {
  webhookId: string;
  seq: number;
}

/** Reads what the trigger `announce_ready` writes. */
export function parseHints(text: string): Hint[] {
  return text.split('\n').map((line) => {
    const [webhookId, seq] = line.split(',');
    return { webhookId: webhookId!, seq: Number(seq) || 0 };
  });
}
