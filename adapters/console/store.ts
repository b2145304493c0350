import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside the components that show it. */
export class Store<T> {
  readonly listeners = new Set<(value: T) => void>();
  value: T;

  constructor(value: T) {
    this.value = value;
  }

  set(value: T): void {
    this.value = value;
    for (const listener of this.listeners) listener(value);
  }
}

export function useStore<T>(store: Store<T>): T {
  const [, setSeen] = useState(store.value);
  useLayoutEffect(() => {
    setSeen(store.value);
    store.listeners.add(setSeen);
    return () => void store.listeners.delete(setSeen);
  }, [store]);
  return store.value;
}

/** Calls `listener` on each change while the component is on the page. It must not depend on a render. */
export function useListener<T>(store: Store<T>, listener: (value: T) => unknown): void {
  useLayoutEffect(() => {
    store.listeners.add(listener);
    return () => void store.listeners.delete(listener);
  }, [store]);
}
