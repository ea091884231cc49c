const [LF, CR, ZERO, ONE, TWO] = Buffer.from('\n\r012');
const STATUS_AT = 'HTTP/1.1 '.length;

/**
 * Some servers send `100 Continue` unasked. undici drops the connection at that status but passes over any other
 * interim one, so this changes 100 to 102 as the bytes arrive. It stops looking at the final status's first digit.
 */
export class ContinueFilter {
  private isWatching = false;
  /** Bytes seen of the current response. */
  private position = 0;
  private previous = 0;

  expectResponse(): void {
    this.isWatching = true;
    this.position = 0;
  }

  rewrite(chunk: Buffer): void {
    for (let i = 0; this.isWatching && i < chunk.length; i++) {
      const byte = chunk[i]!;
      if (byte === CR) continue;
      if (this.position === STATUS_AT && byte !== ONE) this.isWatching = false;
      if (this.position === STATUS_AT + 2 && byte === ZERO && this.previous === ZERO) chunk[i] = TWO!;
      const isBlankLine = byte === LF && (this.previous === LF || this.position === 0);
      this.position = isBlankLine ? 0 : this.position + 1;
      this.previous = byte;
    }
  }
}
