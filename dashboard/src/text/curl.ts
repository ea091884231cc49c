export interface HttpRequest {
  url: string;
  headers: { name: string; value: string }[];
  body: string;
}

/** curl works these out for itself. */
const COMPUTED_HEADERS = ['host', 'content-length', 'connection'];

const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

function octal(character: string): string {
  return [...new TextEncoder().encode(character)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
}

/**
 * A command for a POSIX shell that sends the same bytes. A terminal acts on pasted control characters even within
 * quotes, so the body goes through printf with those escaped. That also frees it from the limit on an argument's size.
 */
export function curlOf({ url, headers, body }: HttpRequest): string {
  const format = body.replace(/^-|[%\\\p{Cc}\p{Cf}]/gu, octal);
  const options = headers
    .filter(({ name }) => !COMPUTED_HEADERS.includes(name))
    .map(({ name, value }) => `--header ${quote(value ? `${name}: ${value}` : `${name};`)}`);
  const curl = [`curl --globoff --url ${quote(url)}`, ...options, '--data-binary @-'];
  return `printf ${quote(format)} | ${curl.join(' \\\n  ')}`;
}
