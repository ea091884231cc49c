/** Runs the work of each key one piece after another. */
export class KeyedMutex {
  private readonly lasts = new Map<string, Promise<unknown>>();

  async run<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const turn = (this.lasts.get(key) ?? Promise.resolve()).then(work, work);
    this.lasts.set(key, turn);
    try {
      return await turn;
    } finally {
      if (this.lasts.get(key) === turn) this.lasts.delete(key);
    }
  }
}
