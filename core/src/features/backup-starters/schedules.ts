import { basename, join } from 'node:path';
import { DAY, LIMITS, type BackupPlan, type BackupProgram, type JobSpec } from '../../contract/index.ts';
import type { Inspected } from './inspect-paths.ts';
import { KEEP_WORDS, RESTORED } from './recipe.ts';
import { RECIPES } from './recipes.ts';

const EVERY_HOURS = 6;
const ALERT_DAYS = 3;
const UPKEEP = {
  prune: { title: 'Remove old backups', days: 7 },
  check: { title: 'Check the backups', days: 30 },
};

/** The first of restic-backup, restic-backup-2 and so on that is free, as are its followers' names. */
export function findFreeName(program: BackupProgram, isTaken: (name: string) => boolean): string {
  for (let count = 1; ; count++) {
    const name = `${program}-backup${count > 1 ? `-${count}` : ''}`;
    if (![name, ...Object.keys(UPKEEP).map((suffix) => `${name}-${suffix}`)].some(isTaken)) return name;
  }
}

function describeKept(hasRepository: boolean, upkeep: boolean): string {
  if (!hasRepository)
    return 'The latest copy of each file, and the last version of each changed or deleted one.';
  return upkeep
    ? `${KEEP_WORDS} The repository is checked for damage every ${UPKEEP.check.days} days.`
    : 'Every backup, until the drive is full. None is checked for damage.';
}

export function planSchedules(
  { program, name, upkeep }: { program: BackupProgram; name: string; upkeep: boolean },
  paths: Inspected,
): Pick<BackupPlan, 'setUp' | 'schedules' | 'summary'> {
  const { place, destination, isNew, otherDrives } = paths;
  const recipe = RECIPES[program];
  const { setUp, backup, prune, check } = recipe.jobs(paths);
  const lock = [place.slice(-LIMITS.lockLength).toWellFormed().trim()];
  // No schedule creates this, so it is never under a bare mount point or on the wrong drive.
  const onDrive = `path:${recipe.repositoryEntry === null ? place : join(place, 'config')}`;

  const backingUp = {
    title: `Back up with ${program}`,
    schedule: {
      name,
      cron: `@every ${EVERY_HOURS}h since success`,
      or: [`@on ${onDrive}`],
      alertAfterMs: ALERT_DAYS * DAY,
      job: { ...backup, lock, while: [onDrive, ...otherDrives.map((drive) => `path:${drive}`)] },
    },
  };
  // Old backups are thinned out only while new ones succeed.
  const afterBackup = (suffix: keyof typeof UPKEEP, job: JobSpec): BackupPlan['schedules'][number] => ({
    title: UPKEEP[suffix].title,
    schedule: {
      name: `${name}-${suffix}`,
      cron: `@on success:${name}`,
      minGapMs: UPKEEP[suffix].days * DAY,
      job: { ...job, lock, while: [onDrive] },
    },
  });
  const restoreCommand = recipe.restore?.(paths) ?? null;
  return {
    summary: {
      folders: paths.folders,
      passwordFile: paths.passwordFile || null,
      when: `Now, ${EVERY_HOURS} hours after each good backup, and when the drive is plugged in. You are told of a failure, and of ${ALERT_DAYS} days with no backup.`,
      kept: describeKept(recipe.repositoryEntry !== null, upkeep),
      restore: restoreCommand
        ? `Run this command as a new job. It puts the latest backup in ${RESTORED}. Keep a copy with your password.`
        : `Copy your files back from ${join(place, 'latest')}. Earlier versions are beside it, in "replaced".`,
      restoreCommand,
    },
    setUp: isNew
      ? { ...setUp, name: `Create ${basename(place)}`, lock, needs: [`path:${destination}`] }
      : null,
    schedules: [
      backingUp,
      ...(upkeep && prune ? [afterBackup('prune', prune)] : []),
      ...(upkeep && check ? [afterBackup('check', check)] : []),
    ],
  };
}
