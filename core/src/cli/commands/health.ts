import type { Check } from '../../contract/index.ts';
import { table, type Cell } from '../output/printing.ts';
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
    .examples('lull metrics');
  metrics.handle(async ({ session, printResult }) => {
    const text = await session.call('metrics', {});
    printResult(text, () => text.trimEnd());
  });
}
