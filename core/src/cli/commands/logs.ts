import { Option } from 'commander';
import { LullError, plural, type JobDetail } from '../../contract/index.ts';
import { parseJobIds, wholeNumber } from '../input/arguments.ts';
import { requireOneTarget } from '../input/one-target.ts';
import { tagLines, writeToStdout, type Write } from '../output/output-sink.ts';
import { printable, printNote } from '../output/printing.ts';
import { copyOutput, followOutput } from '../session/job-output.ts';
import type { Session } from '../session/session.ts';
import type { LullCommand } from './lull-command.ts';

interface LogsFlags {
  follow?: boolean;
  run?: number;
  tail?: number;
  batch?: string;
  tag?: boolean;
}

function requireRun({ id, runs }: JobDetail, run: number | undefined): void {
  if (run === undefined || run <= runs.length) return;
  throw new LullError(
    'not-found',
    `Job ${id} has had ${plural(runs.length, 'run')}.`,
    `To list them: lull show ${id}`,
  );
}

async function writeOutput(session: Session, job: JobDetail, flags: LogsFlags, to: Write): Promise<void> {
  const { id, name, runs } = job;
  const { tail } = flags;
  const tagged = flags.tag ? tagLines(printable(name), to) : null;
  const write = tagged?.write ?? to;
  const firstIndex = Math.max(0, (flags.run ?? runs.length) - 1);
  const run = runs[firstIndex];
  if (flags.follow) await followOutput(session, id, write, { firstIndex, tail });
  else if (run) await copyOutput(session, { id, runId: run.id, offset: 0 }, write, tail);
  else if (flags.batch === undefined) printNote(`Job ${id} has not run, so it has no output.`);
  await tagged?.end();
}

async function* readBatchJobs(session: Session, name: string): AsyncGenerator<JobDetail> {
  let missing = 0;
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page = await session.call('batches.jobIds', { name, cursor });
    for (const id of page.items) {
      if (id === null) missing += 1;
      else yield await session.call('jobs.get', { id });
    }
    cursor = page.next;
  }
  if (missing > 0) printNote(`The output of ${plural(missing, 'older job')} is no longer kept.`);
}

export function registerLogs(program: LullCommand): void {
  const logs = program
    .command('logs')
    .summary("print the output of a job's latest run")
    .description("Print the output of each job's latest run. For the engine's own log, use lull log.")
    .argument('[job...]')
    .option('-f, --follow', 'keep printing until the job has finished')
    .option('--tail <n>', 'only the last n lines of each job', wholeNumber(0))
    .addOption(
      new Option('--run <n>', 'an earlier run, counting from 1').argParser(wholeNumber(1)).conflicts('batch'),
    )
    .option('--batch <name>', 'each job of this batch in turn, in the order of its list or its paths')
    .option('--tag', "put the job's name and a tab before each line")
    .examples(
      'lull logs 12',
      'lull logs 12 --tail 20 --follow',
      'lull logs 12 --run 1',
      'lull logs --batch pages --tag',
    );

  logs.handle<LogsFlags>(async ({ session, args, options, json, printResult }) => {
    requireOneTarget(args, { '--batch': options.batch });
    const named: JobDetail[] = [];
    for (const id of parseJobIds(args)) named.push(await session.call('jobs.get', { id }));
    for (const job of named) requireRun(job, options.run);

    const outputs: { id: number; output: string }[] = [];
    for await (const job of options.batch === undefined ? named : readBatchJobs(session, options.batch)) {
      const chunks: Buffer[] = [];
      await writeOutput(
        session,
        job,
        options,
        json ? async (bytes) => void chunks.push(bytes) : writeToStdout,
      );
      if (json) outputs.push({ id: job.id, output: Buffer.concat(chunks).toString() });
    }
    printResult(args.length === 1 ? outputs[0] : outputs, () => '');
  });
}
