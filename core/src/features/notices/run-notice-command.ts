import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../../contract/index.ts';
import { platform } from '../../platform/current.ts';
import { planShellSpawn } from '../../platform/spawn-plan.ts';
import { folderPath } from '../../readers/paths.ts';
import { planLaunch } from '../../tasks/command/launch.ts';
import { plainText, tailOf } from '../../tasks/output/tail.ts';
import { toSentence, type AttemptFailure, type AttemptParts } from './attempt.ts';
import type { ChannelRow } from './channels.ts';
import type { Alert, Message } from './messages.ts';

const KEPT_ERROR_LENGTH = 4000;

/** Runs the notice command once. Null if it exited 0. A failure is final, since a command may not be safe to repeat. */
export async function runNoticeCommand(
  { target, path }: ChannelRow,
  { title, body, link }: Alert,
  message: Message,
  { login, signal }: AttemptParts,
): Promise<AttemptFailure | null> {
  const cwd = folderPath();
  const own = {
    LULL_RUN: 'notice',
    LULL_NOTICE_TITLE: title,
    LULL_NOTICE_BODY: plainText(body),
    ...(link && { LULL_NOTICE_LINK: link }),
  };
  try {
    const launch = planLaunch(
      { command: target, cwd, path: path ?? undefined },
      { login, fromFile: {}, own },
    );
    // The home folder may be on a share that hangs.
    const [program, args] = platform.withoutDescriptors(launch.program, launch.args);
    const plan = planShellSpawn({ ...launch, program, args }, true);
    signal.throwIfAborted();
    const child = spawn(plan.program, plan.args, {
      ...platform.spawnOptions(launch.args, true),
      cwd: plan.cwd,
      env: plan.env,
      stdio: ['pipe', 'ignore', 'pipe'],
    });
    let errors = '';
    child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (errors = (errors + text).slice(-KEPT_ERROR_LENGTH)));
    // The command need not read its input.
    child.stdin.on('error', () => {}).end(message.body);
    try {
      // Not `close`: something that it left in the background, as sendmail does, may hold the pipe open.
      const [code, endedBy] = (await once(child, 'exit', { signal })) as [number | null, string | null];
      if (code === 0) return null;
      await nextTurn();
      const said = tailOf(errors).split('\n').at(-1);
      const ending = code === null ? `was ended by ${endedBy}` : `exited with code ${code}`;
      return { error: toSentence(`The command ${ending}${said ? `: ${said}` : ''}`), isFinal: true };
    } finally {
      if (signal.aborted && child.pid !== undefined) platform.killGroup(child.pid);
      (child.stderr as unknown as { unref: () => void }).unref();
    }
  } catch (error) {
    signal.throwIfAborted();
    const cause = { code: 'not-started' } as const;
    return {
      error: toSentence(`The command could not be started: ${messageOf(error)}`),
      isFinal: false,
      cause,
    };
  }
}
