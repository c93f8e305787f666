import {
  appendFileSync,
  cpSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tool } from '../build/tools.js';
import { ROOT } from '../launcher/checkout.js';
import { capture } from '../launcher/programs.js';

const LEFT_OUT = ['node_modules', '.git', '.runtime', 'dist', 'out', 'release', 'test-results'];

function copyCheckout() {
  const root = mkdtempSync(join(tmpdir(), 'lull-knip-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  cpSync(ROOT, root, {
    recursive: true,
    filter: (path) => path === ROOT || !LEFT_OUT.includes(basename(path)),
  });
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'), 'junction');
  return root;
}

test("with the project's settings, knip reports dead exports, unused files and unused dependencies", () => {
  const root = copyCheckout();
  appendFileSync(join(root, 'core/src/contract/index.ts'), 'export const plantedInContract = 1;\n');
  appendFileSync(join(root, 'core/src/timers/clock.ts'), 'export type PlantedType = 1;\n');
  writeFileSync(join(root, 'renderer/src/ui/planted.tsx'), 'export const planted = 1;\n');
  for (const [file, list, name] of [
    ['core/package.json', 'dependencies', 'planted-dependency'],
    ['package.json', 'devDependencies', 'planted-tool'],
  ]) {
    const manifest = JSON.parse(readFileSync(join(root, file), 'utf8'));
    manifest[list][name] = '1.0.0';
    writeFileSync(join(root, file), JSON.stringify(manifest));
  }

  const { ok, stdout } = capture(tool(process.execPath, 'knip', '--no-progress'), {
    cwd: root,
    env: { ...process.env, FORCE_COLOR: undefined, NO_COLOR: '1' },
  });

  expect(ok).toBe(false);
  expect(stdout).toMatch(/Unused exports[^]*plantedInContract +core\/src\/contract\/index\.ts/);
  expect(stdout).toMatch(/Unused exported types[^]*PlantedType .*core\/src\/timers\/clock\.ts/);
  expect(stdout).toMatch(/Unused files[^]*renderer\/src\/ui\/planted\.tsx/);
  expect(stdout).toMatch(/Unused dependencies[^]*planted-dependency +core\/package\.json/);
  expect(stdout).toMatch(/Unused devDependencies[^]*planted-tool +package\.json/);
}, 120_000);
