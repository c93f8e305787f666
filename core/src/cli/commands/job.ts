import { describeTurn, type TurnAction } from '../../contract/index.ts';
import { parseJobIds } from '../input/arguments.ts';
import { printable } from '../output/printing.ts';
import { noteIfNoEngine } from '../session/session.ts';
import type { LullCommand } from './lull-command.ts';

const VERBS: [TurnAction, help: string][] = [
  ['front', 'make waiting jobs the next to start in their queue'],
  ['start', "start jobs now, past their queue's rules but never past a lock, a need or another job"],
  ['pause', 'hold waiting jobs, and stop the processes of running ones'],
  ['resume', 'let jobs that you paused go on'],
];

export function registerJob(program: LullCommand): void {
  const job = program.command('job').description('move jobs to the front, start them now, or pause them');
  const addVerb = job.verbsOn('<job...>', '12');
  for (const [action, help] of VERBS)
    addVerb(action, help).handle(async ({ session, args, printResult }) => {
      const jobs = await session.call(`jobs.${action}`, { ids: parseJobIds(args) });
      printResult(jobs, () => jobs.map((each) => printable(describeTurn(action, each))).join('\n'));
      if (action !== 'pause') noteIfNoEngine(session);
    });
}
