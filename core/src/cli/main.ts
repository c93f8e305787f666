import { CommanderError, type Command } from 'commander';
import { codeOf, dropOwnZones, LullError, toErrorData, type ErrorCode } from '../contract/index.ts';
import { VERSION } from '../platform/version.ts';
import { registerAdd } from './commands/add.ts';
import { registerAttention } from './commands/attention.ts';
import { registerBackup } from './commands/backup.ts';
import { registerBatch } from './commands/batch.ts';
import { registerCompletion } from './commands/completion.ts';
import { registerConfig } from './commands/config.ts';
import { registerDrain } from './commands/drain.ts';
import { registerEach } from './commands/each.ts';
import { registerEditAndCopy } from './commands/edit.ts';
import { registerHealth } from './commands/health.ts';
import type { Installation } from './commands/installation.ts';
import { registerJob } from './commands/job.ts';
import { registerJobControl } from './commands/job-control.ts';
import { registerJobs } from './commands/jobs.ts';
import { registerLate } from './commands/late.ts';
import { registerLog } from './commands/log.ts';
import { registerLogs } from './commands/logs.ts';
import { LullCommand } from './commands/lull-command.ts';
import { registerMissed } from './commands/missed.ts';
import { registerNotices } from './commands/notices.ts';
import { registerOpen } from './commands/open.ts';
import { registerPause } from './commands/pause.ts';
import { registerProfile } from './commands/profile.ts';
import { registerQueue } from './commands/queue.ts';
import { registerRecovery } from './commands/recovery.ts';
import { registerRetry } from './commands/retry.ts';
import { registerSchedule } from './commands/schedule.ts';
import { registerSearch } from './commands/search.ts';
import { registerServe } from './commands/serve.ts';
import { registerService } from './commands/service.ts';
import { registerSettings } from './commands/settings.ts';
import { registerShow } from './commands/show.ts';
import { registerStatus } from './commands/status.ts';
import { registerStop } from './commands/stop.ts';
import { registerWait } from './commands/wait.ts';
import { registerWeek } from './commands/week.ts';
import { registerWorker } from './commands/worker.ts';
import { registerWorkflow } from './commands/workflow.ts';
import { printNote } from './output/printing.ts';

const BAD_INPUT = 2;
const UNAVAILABLE = 3;

const EXIT_CODES: Record<ErrorCode, number> = {
  invalid: BAD_INPUT,
  'not-found': BAD_INPUT,
  conflict: BAD_INPUT,
  unavailable: UNAVAILABLE,
  damaged: UNAVAILABLE,
  internal: UNAVAILABLE,
};

function addHelpHint(command: Command, path: string): void {
  command.showHelpAfterError(`For options and examples: ${path} --help`);
  for (const child of command.commands) addHelpHint(child, `${path} ${child.name()}`);
}

export function buildProgram(argv: string[], installation: Installation): LullCommand {
  const program = new LullCommand('lull')
    .description('Runs commands in the background or on a schedule, and records what happened to each.')
    .version(argv.includes('--json') ? JSON.stringify(VERSION) : VERSION, '--version', 'print the version')
    .option('--home <folder>', "the data folder (default: LULL_HOME, or the app's own)")
    .option('--json', 'print one JSON value')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();

  program.commandsGroup('Jobs:');
  registerAdd(program, argv);
  registerJobs(program);
  registerShow(program);
  registerLogs(program);
  registerSearch(program);
  registerWait(program);
  registerEditAndCopy(program, argv);
  registerJobControl(program);
  registerRetry(program, argv);
  registerJob(program);
  program.commandsGroup('Queues:');
  registerQueue(program);
  registerDrain(program);
  registerPause(program);
  program.commandsGroup('Folders:');
  registerEach(program, argv);
  registerBatch(program);
  program.commandsGroup('Schedules:');
  registerSchedule(program, argv);
  registerMissed(program);
  registerLate(program);
  registerWeek(program);
  program.commandsGroup('Workflows:');
  registerWorkflow(program);
  program.commandsGroup('Other machines:');
  registerWorker(program);
  program.commandsGroup('The engine:');
  registerStatus(program);
  registerAttention(program);
  registerLog(program);
  registerServe(program, installation);
  registerStop(program);
  registerOpen(program, installation);
  registerService(program, installation);
  registerRecovery(program);
  registerNotices(program);
  registerHealth(program);
  registerProfile(program);
  program.commandsGroup('Your data:');
  registerConfig(program);
  registerBackup(program);
  registerSettings(program);
  program.commandsGroup('Your shell:');
  registerCompletion(program, installation);
  program.helpCommand('help [command]', 'show the options and examples of a command');

  addHelpHint(program, 'lull');
  return program.examples(
    'lull add -- tar czf photos.tgz Photos',
    'lull drain',
    'lull logs 1',
    'lull add --help',
  );
}

/** Runs one command line, and sets the exit code. */
export async function main(argv: string[], installation: Installation): Promise<void> {
  process.stdout.on('error', (error) => {
    // A reader such as `head` closed the pipe, which is not an error.
    if (codeOf(error) === 'EPIPE') process.exit();
    printNote(`The output could not be written: ${error.message}`);
    process.exit(UNAVAILABLE);
  });
  try {
    await buildProgram(argv, installation).parseAsync(argv.length > 0 ? argv : ['--help'], { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
      return;
    }
    const cwdIsGone = error instanceof Error && 'syscall' in error && error.syscall === 'uv_cwd';
    const { code, message, hint } = dropOwnZones(
      toErrorData(
        cwdIsGone
          ? new LullError('invalid', 'The current folder no longer exists.', 'Change to another folder.')
          : error,
      ),
    );
    printNote(hint ? `${message} ${hint}` : message);
    process.exitCode = EXIT_CODES[code];
  }
}
