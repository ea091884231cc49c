const PLAIN = /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = /^-?[1-9]\d{0,2}([,\s_'’])\d{3}(\1\d{3})*(\.\d+)?$/;
/** A thousand to some readers, and one to others. */
const AMBIGUOUS = /^-?[1-9]\d{0,2}[.,]\d{3}$/;

/**
 * Reads a number as people write it, such as `1,000`, or `0,5` where the locale has a decimal comma. Undefined for text
 * that is no number or could be two. The locale is the browser's unless one is given.
 */
export function parseNumber(typed: string, locale?: string): number | undefined {
  let text = typed.trim();
  if ((0.5).toLocaleString(locale).includes(',')) {
    if (AMBIGUOUS.test(text)) return undefined;
    text = text.replaceAll(',', '.');
  }
  const separator = GROUPED.exec(text)?.[1];
  if (separator) text = text.replaceAll(separator, '');
  return PLAIN.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}
