import { useEffect, useState } from 'react';

const TYPING_PAUSE_MS = 150;

/** A JSON value as it stood at the latest pause in typing. */
export function useDebounced<Value>(value: Value): Value {
  const json = JSON.stringify(value);
  const [settled, setSettled] = useState(json);
  useEffect(() => {
    const timer = setTimeout(setSettled, TYPING_PAUSE_MS, json);
    return () => clearTimeout(timer);
  }, [json]);
  return JSON.parse(settled) as Value;
}
