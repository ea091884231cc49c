/** Runs the work of each key one piece after another. Unlike a `Semaphore` for each key, it keeps nothing for idle keys. */
export class KeyedMutex {
  private readonly lastByKey = new Map<string, Promise<unknown>>();

  async run<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const result = (this.lastByKey.get(key) ?? Promise.resolve()).then(work, work);
    this.lastByKey.set(key, result);
    try {
      return await result;
    } finally {
      if (this.lastByKey.get(key) === result) this.lastByKey.delete(key);
    }
  }
}
