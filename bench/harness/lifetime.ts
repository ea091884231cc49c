/** Owns what a run starts, and ends it all however the run ends. */
export class Lifetime {
  private readonly cleanups: (() => unknown)[] = [];
  private readonly failure = new AbortController();
  readonly signal: AbortSignal = this.failure.signal;

  /** Gives the result of `work`, or the first failure. Either way everything has been cleaned up by then. */
  static async of<T>(outer: AbortSignal, work: (lifetime: Lifetime) => Promise<T>): Promise<T> {
    outer.throwIfAborted();
    const lifetime = new Lifetime();
    const failed = new Promise<never>((_, reject) => (lifetime.signal.onabort = () => reject(lifetime.signal.reason)));
    const passOn = (): void => lifetime.fail(outer.reason);
    outer.addEventListener('abort', passOn);
    try {
      return await Promise.race([failed, work(lifetime)]);
    } finally {
      outer.removeEventListener('abort', passOn);
      lifetime.fail(new Error('The run is over.'));
      await lifetime.cleanUp();
    }
  }

  fail(error: unknown): void {
    this.failure.abort(error);
  }

  /** Cleanups run last to first. Work that goes on after a failure is stopped here, at the next thing that it starts. */
  defer(cleanup: () => unknown): void {
    this.cleanups.push(cleanup);
    if (this.signal.aborted) void this.cleanUp();
    this.signal.throwIfAborted();
  }

  private async cleanUp(): Promise<void> {
    while (this.cleanups.length > 0) {
      try {
        await this.cleanups.pop()!();
      } catch (error) {
        console.error('Could not clean up:', error);
      }
    }
  }
}
