import { badInput } from './errors.ts';

/** Whether Postgres can hold the text unchanged. */
export function isStorable(text: string): boolean {
  return !text.includes('\0') && text.isWellFormed();
}

export function checkText(field: string, text: string, maxLength: number): string {
  if (text.length > maxLength) throw badInput(field, `has ${text.length} characters. Use at most ${maxLength}.`);
  if (!isStorable(text)) throw badInput(field, 'holds a NUL or half of a surrogate pair. Send valid Unicode text.');
  return text;
}

/** A key that the caller chose. It is compared exactly, so it is never trimmed. */
export function checkKey(field: string, key: string): string {
  if (key === '') throw badInput(field, 'is empty. Give a value, or leave it out.');
  return checkText(field, key, 255);
}

export function checkTenantId(field: string, id: string): string {
  return checkKey(field, id.trim());
}
