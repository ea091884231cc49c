interface Waiter {
  hold: Hold;
  bytes: number;
  resolve(): void;
  reject(error: Error): void;
}

/** The bytes of one request or answer. */
export interface Hold {
  /** For bytes that are still to be read. Gives a promise only if they must wait for room. */
  reserve(bytes: number): Promise<void> | undefined;
  /** For bytes that are in memory already or, if negative, were reserved and never came. */
  add(bytes: number): void;
  /** Frees all its bytes. Whatever it waits for, or asks for later, is rejected. */
  release(): void;
}

/**
 * Memory that many holders share. One of them at a time may go over the capacity. So no size is too large to be
 * served, and holders that grow cannot all end up waiting for each other.
 */
export class ByteBudget {
  private total = 0;
  private overdrawn: Hold | null = null;
  private readonly waiters = new Set<Waiter>();
  private readonly held = new Map<Hold, number>();

  /** `abandoned` makes the error for a holder that goes on after its release. */
  constructor(
    private readonly capacity: number,
    private readonly abandoned: () => Error,
  ) {}

  get heldBytes(): number {
    return this.total;
  }

  open(): Hold {
    let isReleased = false;
    const hold: Hold = {
      reserve: (bytes) => {
        if (isReleased) return Promise.reject(this.abandoned());
        if (this.grant(hold, bytes)) return undefined;
        return new Promise((resolve, reject) => this.waiters.add({ hold, bytes, resolve, reject }));
      },
      add: (bytes) => {
        if (isReleased) return;
        this.count(hold, bytes);
        if (bytes < 0) this.serveWaiters();
      },
      release: () => {
        isReleased = true;
        this.forget(hold);
      },
    };
    return hold;
  }

  private count(hold: Hold, bytes: number): void {
    this.held.set(hold, (this.held.get(hold) ?? 0) + bytes);
    this.total += bytes;
  }

  private grant(hold: Hold, bytes: number): boolean {
    if (this.total + bytes > this.capacity && (this.overdrawn ??= hold) !== hold) return false;
    this.count(hold, bytes);
    return true;
  }

  private forget(hold: Hold): void {
    for (const waiter of this.waiters) {
      if (waiter.hold === hold && this.waiters.delete(waiter)) waiter.reject(this.abandoned());
    }
    this.total -= this.held.get(hold) ?? 0;
    if (this.overdrawn === hold) this.overdrawn = null;
    if (this.held.delete(hold)) this.serveWaiters();
  }

  private serveWaiters(): void {
    if (this.total <= this.capacity) this.overdrawn = null;
    for (const waiter of this.waiters) {
      if (this.grant(waiter.hold, waiter.bytes) && this.waiters.delete(waiter)) waiter.resolve();
    }
  }
}
