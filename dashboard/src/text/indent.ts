const TOKEN = /"(?:[^"\\]+|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/g;
/** Deeper levels are indented no further, so that the result cannot grow with the square of the text. */
const MAX_INDENT = 20;

/** Changes only the white space between tokens, so that no number is rounded and no key lost. Null if it is not JSON. */
export function indentJson(text: string): string | null {
  try {
    JSON.parse(text);
  } catch {
    return null;
  }
  let depth = 0;
  const newLine = (): string => `\n${'  '.repeat(Math.min(depth, MAX_INDENT))}`;
  function spaced(token: string): string {
    if (token === '{' || token === '[') return (depth++, token + newLine());
    if (token === '}' || token === ']') return (depth--, newLine() + token);
    if (token === ',') return token + newLine();
    return token === ':' ? ': ' : token;
  }
  return text.match(TOKEN)!.map(spaced).join('');
}
