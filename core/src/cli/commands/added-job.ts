// What the commands that add one job can go on to do with it.
import { Option, type Command } from 'commander';
import { LullError, type Job } from '../../contract/index.ts';
import { writeToStdout } from '../output/output-sink.ts';
import { print, printNote, printWarnings } from '../output/printing.ts';
import { followOutput } from '../session/job-output.ts';
import { noteIfNoEngine } from '../session/session.ts';
import type { ActionContext } from './lull-command.ts';
import { endOfJobs } from './wait.ts';

export interface AddedJobFlags {
  printId?: boolean;
  wait?: boolean;
  follow?: boolean;
}

export function withAddedJobOptions<C extends Command>(command: C): C {
  return command
    .optionsGroup('Once it is added:')
    .addOption(new Option('--print-id', 'print only its id, as for --after').conflicts('follow'))
    .option('--wait', 'wait until it has finished; exit 1 unless it succeeded')
    .option('-f, --follow', 'wait likewise, and print its output meanwhile')
    .hook('preAction', (parsed) => {
      const { json, follow } = parsed.optsWithGlobals<{ json?: boolean; follow?: boolean }>();
      if (!json || !follow) return;
      const hint = 'Use --wait, and then lull logs --json.';
      throw new LullError('invalid', '--follow prints the output as it is, which is not JSON.', hint);
    });
}

/** `text` says what was added. It goes to standard error when standard output has an id or the job's output. */
export async function reportAddedJob(
  { session, options, json, printResult }: ActionContext<AddedJobFlags>,
  job: Job & { warnings: string[] },
  text: string,
): Promise<void> {
  const { printId, follow } = options;
  const waits = options.wait === true || follow === true;
  if (!waits) printResult(printId ? job.id : job, () => (printId ? String(job.id) : text));
  else if (printId) print(String(job.id));
  else if (!json) printNote(text);
  printWarnings(job.warnings);
  if (!waits) return noteIfNoEngine(session);

  if (follow) await followOutput(session, job.id, writeToStdout);
  const { value, text: table, isDone } = await endOfJobs(session, [job.id]);
  if (!follow && !printId) printResult({ ...job, ...value[0] }, () => table);
  else if (!isDone) printNote(table);
  if (!isDone) process.exitCode = 1;
}
