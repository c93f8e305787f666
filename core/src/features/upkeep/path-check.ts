import { delimiter } from 'node:path';
import { commandPayload, plural } from '../../contract/index.ts';
import type { Variables } from '../../platform/base/platform.ts';
import { findProgram } from '../../platform/user-files/programs.ts';
import { BRIEFLY } from '../../platform/user-files/user-files.ts';
import type { QueueContext } from '../../queue/context.ts';
import type { JobTemplate } from '../../queue/job-template.ts';
import { planLaunch } from '../../tasks/command/launch.ts';
import { SHELL_WORDS } from '../schedules/crontab/warnings.ts';
import { selectSchedules } from '../schedules/store.ts';
import { passed, warning, type CheckResult } from './check-result.ts';

/** The program that a stored job would not find. In a shell line, only a plain first word is checked. */
async function missingProgram(job: JobTemplate, login: Variables): Promise<string | null> {
  const payload = job.kind === 'command' && commandPayload.safeParse(JSON.parse(job.payload)).data;
  // An env file may set its own PATH, and the program may be on a drive that the job waits for.
  if (!payload || payload.envFile || job.needs.some((need) => need.type === 'path')) return null;
  const { command, cwd } = payload;
  const program = typeof command === 'string' ? /^\s*([\w./+-]{2,})(?=\s|$)/.exec(command)?.[1] : command[0];
  if (!program || (typeof command === 'string' && SHELL_WORDS.test(program))) return null;
  const { PATH } = planLaunch(payload, { login, fromFile: {}, own: { LULL_RUN: '' } }).env;
  // A mount that does not answer proves nothing, and has a check of its own.
  const found = await findProgram(program, cwd, PATH, BRIEFLY).catch(() => 'unknown');
  return found === null ? program : null;
}

export async function checkPath(login: Variables, context: QueueContext | null): Promise<CheckResult> {
  const folders = login.PATH?.split(delimiter).filter(Boolean) ?? [];
  const missing: string[] = [];
  for (const { name, job } of context ? selectSchedules(context, 'true ORDER BY name') : []) {
    const program = await missingProgram(JSON.parse(job) as JobTemplate, login);
    if (program !== null) missing.push(`Schedule "${name}" would not find ${program}.`);
  }
  if (missing.length > 0) {
    const more =
      missing.length > 5 ? ` ${plural(missing.length - 5, 'more schedule')} would not find a program.` : '';
    return warning(
      missing.slice(0, 5).join(' ') + more,
      `Install it, or give its full path. Your login shell's PATH: ${folders.join(delimiter)}`,
    );
  }
  return folders.length > 0
    ? passed(`Jobs get your login shell's PATH: ${folders.join(delimiter)}`)
    : warning('Your login shell gave no PATH.', 'Check that it starts without waiting for input.');
}
