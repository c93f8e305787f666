import { resolve } from 'node:path';
import type { Check } from '../../contract/index.ts';
import { table, type Cell } from '../output/printing.ts';
import { replaceFile } from '../output/replace-file.ts';
import type { LullCommand } from './lull-command.ts';

const MARKS: Record<Check['status'], Cell> = {
  ok: 'ok',
  warning: { text: 'warning', colour: 'yellow' },
  failed: { text: 'failed', colour: 'red' },
};

function describe(checks: Check[]): string {
  const rows = checks.flatMap(({ name, status, message, hint }): Cell[][] => [
    [MARKS[status], name, message],
    ...(hint?.split('\n').map((line) => ['', '', line]) ?? []),
  ]);
  return table(
    rows,
    [0, 1, 2].map((column) => ({ title: '', cell: (row) => row[column] ?? '' })),
  );
}

export function registerHealth(program: LullCommand): void {
  const doctor = program
    .command('doctor')
    .summary('check the catalog, backups, disk, shares, PATH, idle source and autostart')
    .description(
      'Check the catalog, backups, disk, shares, PATH, idle source and autostart. It exits 1 if a check failed.',
    )
    .examples('lull doctor');
  doctor.handle(async ({ session, printResult }) => {
    const report = await session.call('doctor', {});
    printResult(report, () => describe(report.checks));
    if (!report.ok) process.exitCode = 1;
  });

  const metrics = program
    .command('metrics')
    .description("print metrics in Prometheus's text format")
    .option('--out <file>', "replace this file with them in one step, for node_exporter's textfile collector")
    .examples('lull metrics', 'lull metrics --out lull.prom');
  metrics.handle<{ out?: string }>(async ({ session, options: { out }, printResult }) => {
    const text = await session.call('metrics', {});
    if (out === undefined) return printResult(text, () => text.trimEnd());
    const file = resolve(out);
    replaceFile(file, text);
    // It prints nothing, since cron would mail every line.
    printResult({ file }, () => '');
  });
}
