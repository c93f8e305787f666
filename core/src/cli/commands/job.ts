import {
  codeOf,
  describeError,
  describeTurn,
  MAX_PAGE,
  plural,
  UNFINISHED_STATES,
  type TurnAction,
  type TurnedJob,
} from '../../contract/index.ts';
import { parseJobIds } from '../input/arguments.ts';
import { requireOneTarget } from '../input/one-target.ts';
import { printable, printNote } from '../output/printing.ts';
import { noteIfNoEngine, type Session } from '../session/session.ts';
import type { LullCommand } from './lull-command.ts';

const VERBS: [TurnAction, help: string, doneToMany?: string][] = [
  ['front', 'make waiting jobs the next to start in their queue'],
  ['start', "start jobs now, past their queue's rules but never past a lock, a need or another job"],
  ['pause', 'hold waiting jobs, and stop the processes of running ones', 'Paused'],
  ['resume', 'let jobs that you paused go on', 'Resumed'],
];

/** One job that has just ended, or cannot be paused, must not keep the others as they are. */
async function turnEach(session: Session, action: TurnAction, ids: number[]): Promise<TurnedJob[]> {
  try {
    return await session.call(`jobs.${action}`, { ids });
  } catch (error) {
    if (codeOf(error) !== 'conflict') throw error;
    if (ids.length === 1) printNote(describeError(error));
    const turned: TurnedJob[] = [];
    for (const id of ids.length > 1 ? ids : []) turned.push(...(await turnEach(session, action, [id])));
    return turned;
  }
}

/** Pauses or resumes every unfinished job of a queue, or of all. Returns how many changed. */
async function turnAll(session: Session, action: TurnAction, queue: string | undefined): Promise<number> {
  let changed = 0;
  for (let cursor: number | null | undefined; cursor !== null;) {
    const page = await session.call('jobs.list', {
      queue,
      states: [...UNFINISHED_STATES],
      limit: MAX_PAGE,
      cursor,
    });
    const ids = page.items.flatMap(({ id, pausedByUser }) =>
      pausedByUser === (action === 'resume') ? [id] : [],
    );
    changed += (await turnEach(session, action, ids)).length;
    cursor = page.next;
  }
  return changed;
}

export function registerJob(program: LullCommand): void {
  const job = program
    .command('job')
    .description('move jobs to the front, start them now, or pause them')
    .examples('lull job front 12', 'lull job start 12', 'lull job pause 12 13');
  for (const [action, help, doneToMany] of VERBS) {
    const verb = job.verbsOn(doneToMany ? '[job...]' : '<job...>', '12')(action, help);
    if (doneToMany)
      verb
        .option('--queue <queue>', 'every job that waits or runs in this queue')
        .option('--all', 'every job that waits or runs');
    verb.handle<{ queue?: string; all?: boolean }>(async ({ session, args, options, printResult }) => {
      requireOneTarget(args, { '--queue': options.queue, '--all': options.all });
      if (args.length > 0) {
        const jobs = await session.call(`jobs.${action}`, { ids: parseJobIds(args) });
        printResult(jobs, () => jobs.map((each) => printable(describeTurn(action, each))).join('\n'));
      } else {
        const changed = await turnAll(session, action, options.queue);
        printResult({ changed }, () => `${doneToMany} ${plural(changed, 'job')}.`);
      }
      if (action !== 'pause') noteIfNoEngine(session);
    });
  }
}
