import { fallbackShellOf } from '../../tasks/command/shell-options.ts';
import type { Feature } from '../feature.ts';
import { warnAboutAnyJob } from './warn-about-any-job.ts';

export const planningFeature = {
  api: {
    'jobs.check': async (runtime, { job, naming }) => ({
      warnings: await warnAboutAnyJob(runtime, job, naming),
      fallbackShell: fallbackShellOf(job),
    }),
  },
} satisfies Feature;
