import { tryOr } from '@lull/core/internal/contract';
import { useEffect, useState } from 'react';
import { createSharedState } from './shared-state.ts';
import type { SharedState } from './shared-state.ts';

// The bundle's name changes with its code. Another build's drafts may have other fields, and would break a form.
const storageKey = (name: string): string => `${import.meta.url.split('/').at(-1)} ${name}`;

function restore<Value>(name: string, otherwise: () => Value): Value {
  const stored = tryOr(() => sessionStorage.getItem(storageKey(name)), null);
  return stored === null ? otherwise() : (JSON.parse(stored) as Value);
}

/** Typing must go on when the storage is full or blocked. The older text is then dropped, not restored later. */
function keep(name: string, value: unknown): void {
  tryOr(() => {
    sessionStorage.removeItem(storageKey(name));
    if (value !== undefined) sessionStorage.setItem(storageKey(name), JSON.stringify(value));
  }, undefined);
}

/** Shared state that also outlasts a reload of its tab. The value must be JSON. */
export function createKeptState<Value>(name: string, initial: Value): SharedState<Value> {
  const state = createSharedState(restore(name, () => initial));
  state.subscribe(() => keep(name, state.get()));
  return state;
}

/** A component that replaces another renders before that one has forgotten its value, and must not restore it. */
const usedNames = new Set<string>();

/** Like `useState`, for a JSON value that outlasts a reload. It is forgotten when the component is unmounted. */
export function useKeptState<Value>(
  name: string,
  initial: Value | (() => Value),
): [Value, (value: Value) => void] {
  const [firstName] = useState(name);
  const [value, setValue] = useState(() => {
    const fresh = initial instanceof Function ? initial : () => initial;
    return usedNames.has(name) ? fresh() : restore(name, fresh);
  });
  useEffect(() => {
    usedNames.add(firstName);
    keep(firstName, value);
    return () => keep(firstName, undefined);
  }, [firstName, value]);
  return [value, setValue];
}
