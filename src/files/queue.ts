type Queue = <T>(task: () => Promise<T> | T) => Promise<T>;

/** Runs tasks one at a time, in the order given. A failure goes to its own caller alone. */
export function createQueue(): Queue {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}

/** Queues the task for each caller. Callers share a run that has not begun, so a burst of them costs one. */
export function shared(inTurn: Queue, task: () => Promise<void>): () => Promise<void> {
  let next: Promise<void> | undefined;
  return () =>
    (next ??= inTurn(() => {
      next = undefined;
      return task();
    }));
}
