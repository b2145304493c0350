/** The answers and posts that a clean stop waits for. */
export class UnderWay {
  readonly #work = new Set<Promise<unknown>>();

  track<T>(promise: Promise<T>): Promise<T> {
    this.#work.add(promise);
    return promise.finally(() => this.#work.delete(promise));
  }

  finished(): Promise<unknown> {
    return Promise.allSettled(this.#work);
  }
}
