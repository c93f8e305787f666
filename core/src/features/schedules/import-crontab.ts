import {
  describeError,
  jobSpec,
  LullError,
  parseInput,
  type CrontabImport,
  type JobSpec,
  type LineMessage,
} from '../../contract/index.ts';
import type { ScheduleContext } from './context.ts';
import { findEarlierImports, importKeyOf } from './earlier-imports.ts';
import { parseCrontab, type CrontabEntry } from './crontab/parse.ts';
import { warnAbout, type Importer } from './crontab/warnings.ts';
import { addSchedule } from './editing.ts';
import { planScheduledJob } from './plan-scheduled-job.ts';
import { findSchedule } from './store.ts';
import { describeTiming } from './timings/stored.ts';

const WRAPPER_PROGRAMS =
  /^(cd|source|\.|test|\[|if|then|fi|command|sleep|exec|env|nice|ionice|nohup|sudo|flock|timeout|chronic|(ba|z|da)?sh|python\d*|node|perl|php|ruby)$/;

/** Guesses the name of a line's main program. */
function guessName(command: string): string {
  const steps = command
    .split(/&&|\|\||[;|{}()]/)
    .filter((step) => !/^\s*(cd|source|\.|test|\[|if|command|sleep)\s/.test(step));
  const words = steps
    .flatMap((step) => step.trim().split(/\s+/))
    .filter((word) => !/^(-|\d|\w+=)/.test(word));
  const names = words
    .map((word) => word.replace(/["']/g, '').replace(/^.*\//, ''))
    .filter((name) => !WRAPPER_PROGRAMS.test(name));
  return names.map((name) => /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,40}/u.exec(name)?.[0]).find(Boolean) ?? 'job';
}

/** Cron never runs a line again after a crash, so the line may not be safe to repeat. */
export function specOfEntry({
  command,
  stdin,
  env,
}: Pick<CrontabEntry, 'command' | 'stdin' | 'env'>): JobSpec {
  const cwd = env.HOME?.startsWith('/') ? env.HOME : '~';
  return {
    command,
    cwd,
    onCrash: 'fail',
    env,
    ...(stdin !== null && { stdin }),
    ...(env.SHELL && { shell: env.SHELL }),
  };
}

interface ImportRequest {
  text: string;
  system: boolean;
  dryRun: boolean;
  importer: Importer;
}

/** Adds a paused schedule for each valid line that has not been imported before, in one transaction. */
export function importCrontab(
  context: ScheduleContext,
  { text, system, dryRun, importer }: ImportRequest,
): CrontabImport {
  const table = parseCrontab(text, system);
  const result: CrontabImport = {
    entries: [],
    problems: table.problems,
    warnings: warnAbout(table, importer),
    added: 0,
    zone: context.machine.zone(),
  };
  const imported = findEarlierImports(context, table.entries);
  const named = new Map<string, { name: string; line: number }>();
  const numbers = new Map<string, number>();
  const taken = new Set<string>();

  function freeName(base: string): string {
    for (let number = numbers.get(base) ?? 1; ; number += 1) {
      const name = number === 1 ? base : `${base}-${number}`;
      numbers.set(base, number);
      if (!taken.has(name) && !findSchedule(context, name)) return name;
    }
  }

  function importEntry(entry: CrontabEntry): void {
    const { line, expression, command, stdin, tz, env } = entry;
    const importKey = importKeyOf(entry);
    const duplicate = named.get(importKey);
    const earlier = duplicate ?? imported.get(importKey);
    const name = earlier?.name ?? freeName(guessName(command));
    const job = planScheduledJob(context, parseInput(jobSpec, specOfEntry(entry)));
    if (duplicate) {
      const message = `This is the same as line ${duplicate.line}, so it is imported once.`;
      result.warnings.push({ line, message });
    }
    if (!duplicate && imported.get(importKey)?.hasOtherVariables) {
      const message = `This line was imported before as "${name}", with other variables. That schedule is not changed, so edit its variables, or remove it and import again.`;
      result.warnings.push({ line, message });
    }
    if (!earlier && !dryRun) {
      addSchedule(context, { name, expression, settings: { tz }, job, importKey });
      result.added += 1;
    }
    named.set(importKey, duplicate ?? { name, line });
    taken.add(name);
    result.entries.push({
      line,
      name,
      cron: expression,
      timing: describeTiming(expression),
      command,
      stdin,
      tz,
      env,
      exists: earlier !== undefined,
    });
  }

  context.catalog.transact(() => {
    for (const entry of table.entries) {
      try {
        importEntry(entry);
      } catch (error) {
        if (!(error instanceof LullError) || error.code !== 'invalid') throw error;
        result.problems.push({ line: entry.line, message: describeError(error) });
      }
    }
  });
  const byLine = (a: LineMessage, b: LineMessage): number => a.line - b.line;
  return { ...result, problems: result.problems.sort(byLine), warnings: result.warnings.sort(byLine) };
}
