/** What can be read of a response that the HTTP parser refused, or that stopped before its headers ended. */
export interface MalformedResponse {
  status: number;
  /** Names and values in turn. */
  rawHeaders: Buffer[];
  /** As much as came with the headers. */
  body: Buffer;
}

const STATUS_LINE = /^HTTP\/\d(?:\.\d)?[ \t]+([1-9]\d\d)(?:[ \t][^\n]*)?\r?\n/;
const HEADER_LINE = /^([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)$/s;
const CHUNKED = /^transfer-encoding[ \t]*:.*chunked/im;

function headersIn(head: string): string[] {
  // What follows the last line break is an unfinished line.
  const lines = head
    .replace(/\r?\n[ \t]+/g, ' ')
    .split('\n')
    .slice(1, -1);
  return lines.flatMap((line) => {
    const [, name, value] = HEADER_LINE.exec(line) ?? [];
    return name ? [name, value!.replaceAll('\0', ' ').trim()] : [];
  });
}

function firstChunkOf(body: string): string {
  const [line = '', size = '0'] = /^([\da-f]+)\r?\n/i.exec(body) ?? [];
  return body.slice(line.length, line.length + parseInt(size, 16));
}

/** Null unless the bytes hold a whole status line with a final status. Lines that are not headers are passed over. */
export function readMalformed(bytes: Buffer): MalformedResponse | null {
  const toBytes = (text: string): Buffer => Buffer.from(text, 'latin1');
  for (let rest = bytes.toString('latin1'); ;) {
    rest = rest.trimStart();
    const status = Number(STATUS_LINE.exec(rest)?.[1]);
    if (!status) return null;
    const blankLine = /\n\r?\n/.exec(rest);
    const head = blankLine ? rest.slice(0, blankLine.index + 1) : rest;
    rest = blankLine ? rest.slice(blankLine.index + blankLine[0].length) : '';
    if (status < 200) continue;
    const body = CHUNKED.test(head) ? firstChunkOf(rest) : rest;
    return { status, rawHeaders: headersIn(head).map(toBytes), body: toBytes(body) };
  }
}
