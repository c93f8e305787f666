import { expect, test } from 'vitest';
import { sandboxAdvice } from './chromium-sandbox.js';

test.skipIf(process.platform === 'win32')('a sandbox failure gets the command that fixes it', () => {
  const stderr = 'FATAL: The SUID sandbox helper binary was found, but is not configured correctly.';
  expect(sandboxAdvice('/my apps/electron', stderr)).toContain(
    "sudo chown root:root '/my apps/chrome-sandbox' && sudo chmod 4755 '/my apps/chrome-sandbox'",
  );
});

test('another failure gets no advice about the sandbox', () => {
  expect(sandboxAdvice('/apps/electron', 'Missing X server or $DISPLAY')).toBeUndefined();
});
