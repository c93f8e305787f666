import { useEffect, useState } from 'react';

const TYPING_PAUSE_MS = 150;

/** A JSON value as it was at the latest pause in typing. */
export function useDebounced<Value>(value: Value, pauseMs = TYPING_PAUSE_MS): Value {
  const json = JSON.stringify(value);
  const [debounced, setDebounced] = useState(json);
  useEffect(() => {
    const timer = setTimeout(setDebounced, pauseMs, json);
    return () => clearTimeout(timer);
  }, [json, pauseMs]);
  return JSON.parse(debounced) as Value;
}
