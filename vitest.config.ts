import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

const FOLDERS = '{core/src,core/test,electron,renderer,scripts}';
const PROCESS_TESTS = `${FOLDERS}/**/*.process.test.{ts,tsx,js}`;

export default defineConfig({
  resolve: {
    // The package's own entry points are in core/dist, which unit tests must not need.
    alias: [
      {
        find: /^@lull\/core\/internal\/(.+)$/,
        replacement: join(import.meta.dirname, 'core/src/$1/index.ts'),
      },
    ],
  },
  test: {
    fsModuleCache: true,
    // An engine in a test's own process must not find this machine's desktop, or delay its sleep.
    env: {
      DBUS_SYSTEM_BUS_ADDRESS: 'disabled:',
      DBUS_SESSION_BUS_ADDRESS: '',
      XDG_RUNTIME_DIR: '',
      WAYLAND_DISPLAY: '',
      DISPLAY: '',
    },
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 25 } },
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: [`${FOLDERS}/**/*.test.{ts,tsx,js}`],
          exclude: [PROCESS_TESTS],
          setupFiles: 'scripts/test/forbid-processes.js',
          // Loading the core again for each file would take longer than the tests.
          isolate: false,
          // vitest would otherwise leave one core free, which is half of a small machine.
          maxWorkers: '100%',
          env: { LULL_UNIT_TEST: '1' },
          unstubEnvs: true,
          restoreMocks: true,
        },
      },
      {
        extends: true,
        test: {
          name: 'process',
          include: [PROCESS_TESTS],
          globalSetup: 'core/test/build.ts',
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
