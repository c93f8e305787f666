import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import config from '../../vitest.config.ts';
import { tool } from '../build/tools.js';
import { ROOT } from '../launcher/checkout.js';
import { capture } from '../launcher/programs.js';

const PLANTED = `
import { execFileSync, spawn } from 'node:child_process';
import { Worker } from 'node:worker_threads';
test('starts nothing', () => {});
test('spawns', () => spawn('true'));
test('starts a thread', () => new Worker('', { eval: true }));
test('catches the error', () => { try { execFileSync('true'); } catch {} });
`;

test('a unit test that starts a process or a thread fails, and is told what to rename', () => {
  const root = mkdtempSync(join(tmpdir(), 'lull-unit-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const unit = config.test.projects.find((project) => project.test.name === 'unit').test;
  const settings = { test: { globals: true, setupFiles: join(ROOT, unit.setupFiles) } };
  writeFileSync(join(root, 'vitest.config.mjs'), `export default ${JSON.stringify(settings)};`);
  writeFileSync(join(root, 'planted.test.js'), PLANTED);

  capture(tool(process.execPath, 'vitest', 'run', '--reporter=json', '--outputFile=report.json'), {
    cwd: root,
  });

  const [{ assertionResults }] = JSON.parse(readFileSync(join(root, 'report.json'), 'utf8')).testResults;
  const advice = expect.stringContaining('Rename the file to planted.process.test.js');
  expect(assertionResults.map(({ title, failureMessages }) => [title, failureMessages[0]])).toEqual([
    ['starts nothing', undefined],
    ['spawns', advice],
    ['starts a thread', advice],
    ['catches the error', advice],
  ]);
});
