import { useSyncExternalStore } from 'react';

export interface SharedState<Value> {
  get: () => Value;
  set: (value: Value) => void;
  subscribe: (listener: () => void) => () => void;
}

/** State that outlives the components that show it, for as long as the window is open. */
export function createSharedState<Value>(initial: Value): SharedState<Value> {
  let current = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => current,
    set(value) {
      current = value;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

export function useSharedState<Value>({ subscribe, get }: SharedState<Value>): Value {
  return useSyncExternalStore(subscribe, get);
}
