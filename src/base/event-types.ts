import { badInput } from './errors.ts';

const MAX_CHARS = 255;
export const OPERATIONAL_PREFIX = 'hookwright.';

/** Returns the pattern trimmed: an exact type, or one in which each `*` stands for any run of characters. */
export function checkEventPattern(field: string, pattern: string): string {
  const clean = pattern.trim();
  if (!clean) throw badInput(field, 'is empty; give an event type such as "invoice.paid"');
  if (clean.length > MAX_CHARS) throw badInput(field, `has ${clean.length} characters; use at most ${MAX_CHARS}`);
  // A type is sent in an HTTP header.
  const stray = /[^!-~]/u.exec(clean)?.[0];
  if (stray) {
    const code = stray.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0');
    const name = stray === ' ' ? 'a space' : `the character U+${code}`;
    throw badInput(field, `contains ${name}; use printable ASCII without spaces, such as "invoice.paid"`);
  }
  return clean;
}

/** Returns the type trimmed. */
export function checkEventType(field: string, type: string): string {
  const clean = checkEventPattern(field, type);
  if (clean.includes('*')) throw badInput(field, 'contains "*", which only patterns may; give one exact event type');
  return clean;
}

/** Whether the service itself raises events of this type. */
export function isOperational(type: string): boolean {
  return type.startsWith(OPERATIONAL_PREFIX);
}

/** Takes each literal part at its first place. That needs no backtracking, which a regular expression would do. */
function compileWildcard(pattern: string): (type: string) => boolean {
  const [head = '', ...middle] = pattern.split('*');
  const tail = middle.pop() ?? '';
  const reachesOperational = isOperational(pattern);
  return (type) => {
    if (!type.startsWith(head) || !type.endsWith(tail)) return false;
    let position = head.length;
    for (const part of middle) {
      const found = type.indexOf(part, position);
      if (found < 0) return false;
      position = found + part.length;
    }
    return position <= type.length - tail.length && (reachesOperational || !isOperational(type));
  };
}

/** Only a pattern that itself starts with `hookwright.` matches an operational type. */
export function compilePatterns(patterns: readonly string[]): (type: string) => boolean {
  const exact = new Set(patterns.filter((pattern) => !pattern.includes('*')));
  const wildcards = patterns.filter((pattern) => pattern.includes('*')).map(compileWildcard);
  return (type) => exact.has(type) || wildcards.some((matches) => matches(type));
}

/** For SQL's LIKE with its default escape. LIKE knows nothing of operational types: leave those out separately. */
export function patternToLike(pattern: string): string {
  return pattern.replace(/[\\%_]/g, '\\$&').replace(/\*+/g, '%');
}
