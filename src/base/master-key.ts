export const MASTER_KEY_BYTES = 32;

/** Null unless the text is 32 bytes in base64. Node's own decoder would skip whatever it does not understand. */
export function decodeMasterKey(text: string): Buffer | null {
  const base64 = text.trim();
  return /^[\w+/-]{43}=?$/.test(base64) ? Buffer.from(base64, 'base64') : null;
}
