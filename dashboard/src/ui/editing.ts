/** An empty field, as null: the API's word for "the default". */
export function textOrNull(text: string): string | null {
  return text.trim() || null;
}

export function numberOrNull(value: number | string): number | null {
  return value === '' ? null : Number(value);
}
