import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{core/src,core/test,electron,renderer,scripts}/**/*.test.{ts,tsx,js}'],
    globalSetup: 'core/test/build.ts',
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 25 } },
  },
});
