import { expect, test } from 'vitest';
import { supportsDevTools } from './node-runtime.js';

test.each(['22.14.0', '22.20.1', '24.0.0', '26.0.0', '27.1.0'])('Node %s is used as it is', (version) => {
  expect(supportsDevTools(version)).toBe(true);
});

test.each(['20.20.2', '22.13.1', '22.2.0', '23.11.0', '25.0.0'])('Node %s needs the fallback', (version) => {
  expect(supportsDevTools(version)).toBe(false);
});
