import { plural, type CrontabImport } from '../../contract/index.ts';
import { readFileOperand } from '../input/arguments.ts';
import { printable, printNote, table } from '../output/printing.ts';
import type { LullCommand } from './lull-command.ts';

function summarize({ entries, added }: CrontabImport, dryRun: boolean): string {
  const fresh = entries.filter((entry) => !entry.exists).length;
  if (entries.length === 0) return 'There is no job to import.';
  if (fresh === 0) return 'All of them were imported before, so nothing is added.';
  if (dryRun) return `This would add ${plural(fresh, 'schedule')}, paused.`;
  return `Added ${plural(added, 'schedule')}, paused, because cron still runs the same lines.\nRemove a line from your crontab, then run: lull schedule resume NAME`;
}

function describe(result: CrontabImport, dryRun: boolean): string {
  const entries = table(result.entries, [
    { title: 'LINE', cell: (entry) => String(entry.line), align: 'right' },
    {
      title: 'NAME',
      cell: ({ name, exists }) => (exists ? { text: `${name} (exists)`, colour: 'dim' } : name),
    },
    { title: 'WHEN', cell: ({ timing, tz }) => (tz ? `${timing} (${tz})` : timing), shrinks: true },
    { title: 'COMMAND', cell: (entry) => entry.command, shrinks: true },
  ]);
  const remarks = [
    ...result.problems.map(({ line, message }) => `Line ${line} is left out: ${printable(message)}`),
    ...result.warnings.map(({ line, message }) => `Line ${line}, warning: ${printable(message)}`),
  ];
  return [result.entries.length > 0 && entries, remarks.join('\n'), summarize(result, dryRun)]
    .filter(Boolean)
    .join('\n\n');
}

export function registerImport(schedule: LullCommand): void {
  const command = schedule
    .command('import')
    .description("add a crontab's lines as paused schedules")
    .argument('<file>', 'a crontab, or - for standard input')
    .option('--system', 'it is a system crontab, with a user column like /etc/crontab')
    .option('--dry-run', 'show what would be added')
    .examples('crontab -l | lull schedule import - --dry-run', 'lull schedule import /etc/crontab --system');

  command.handle<{ system?: boolean; dryRun?: boolean }>(
    async ({ session, args: [file = ''], options, printResult }) => {
      if (file === '-' && process.stdin.isTTY) printNote('Paste the crontab, then press Ctrl-D.');
      const text = await readFileOperand('The crontab', file);
      const result = await session.call('schedules.import', { text, ...options });
      printResult(result, () => describe(result, options.dryRun === true));
    },
  );
}
