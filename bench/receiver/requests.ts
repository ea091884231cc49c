import type { Socket } from 'node:net';

/** Just enough HTTP/1.1 for the senders here. `node:http` would take a large share of the cores that they need. */
export class Request {
  readonly path: string;
  readonly chunks: Buffer[] = [];
  missingBytes: number;

  constructor(private readonly head: string) {
    this.path = head.slice('POST '.length, head.indexOf(' HTTP/'));
    this.missingBytes = Number(this.header('content-length'));
  }

  /** undici writes the names that it is given, and all senders give them in lower case. */
  header(name: string): string {
    const label = `\r\n${name}: `;
    const at = this.head.indexOf(label);
    if (at < 0) throw new Error(`A request has no ${name}:\n${this.head}`);
    return this.head.slice(at + label.length, this.head.indexOf('\r', at + label.length));
  }

  body(): string {
    return Buffer.concat(this.chunks).toString();
  }
}

export function readRequests(socket: Socket, onRequest: (request: Request) => void): void {
  let request: Request | undefined;
  let partOfHead: Buffer | undefined;
  socket.on('data', (chunk: Buffer) => {
    let rest = partOfHead ? Buffer.concat([partOfHead, chunk]) : chunk;
    partOfHead = undefined;
    while (rest.length > 0) {
      let bodyAt = 0;
      if (!request) {
        bodyAt = rest.indexOf('\r\n\r\n') + 4;
        if (bodyAt < 4) return void (partOfHead = rest);
        request = new Request(rest.toString('latin1', 0, bodyAt));
      }
      const part = rest.subarray(bodyAt, bodyAt + request.missingBytes);
      request.chunks.push(part);
      request.missingBytes -= part.length;
      if (request.missingBytes > 0) return;
      onRequest(request);
      request = undefined;
      rest = rest.subarray(bodyAt + part.length);
    }
  });
}
