import { fallbackShellOf } from '../../tasks/command/shell-options.ts';
import type { Feature } from '../feature.ts';
import { shellSyntax } from '../warnings/job-warnings.ts';
import { OPTION_WORDS } from '../warnings/option-words.ts';
import { checkShellLine } from '../warnings/shell-syntax.ts';
import { warnAboutAnyJob } from './warn-about-any-job.ts';

export const planningFeature = {
  api: {
    'jobs.check': async (runtime, request) => {
      const { job, naming } = request;
      const leftOut = request.shellSyntax === false ? shellSyntax(job, OPTION_WORDS[naming]) : [];
      const warnings = await warnAboutAnyJob(runtime, job, naming);
      return {
        warnings: warnings.filter((each) => !leftOut.includes(each)),
        fallbackShell: fallbackShellOf(job),
      };
    },

    'shell.check': (_runtime, request) => checkShellLine(request),
  },
} satisfies Feature;
