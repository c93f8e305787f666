import { defineConfig } from '@playwright/test';

const { BENCHMARK, SCREENSHOTS, TOUR } = process.env;

export default defineConfig({
  testDir: BENCHMARK ? 'bench' : 'e2e',
  testMatch: BENCHMARK ? '*.bench.ts' : SCREENSHOTS ? 'screenshots.ts' : TOUR ? 'tour.ts' : '*.spec.ts',
  workers: 1,
  timeout: BENCHMARK ? 1_200_000 : 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
