import { useEffect, useState } from 'react';

const TYPING_PAUSE_MS = 150;

/** A JSON value as it was at the latest pause in typing. */
export function useDebounced<Value>(value: Value): Value {
  const json = JSON.stringify(value);
  const [debounced, setDebounced] = useState(json);
  useEffect(() => {
    const timer = setTimeout(setDebounced, TYPING_PAUSE_MS, json);
    return () => clearTimeout(timer);
  }, [json]);
  return JSON.parse(debounced) as Value;
}
