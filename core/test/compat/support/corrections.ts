import type { Json } from './rig.ts';
import type { Observations } from './transcript.ts';

type Correction = (recorded: Record<string, Json>) => void;

/** Results of a release that were wrong or have gained something, with their right values. By release, and then by scenario. */
const CORRECTIONS: Record<string, Record<string, Correction[]>> = {
  b32a01d: {
    commands: [
      // The two deliveries of a notice were counted and listed as the user's jobs.
      (recorded) => {
        recorded['lull drain --queue default (3)'].json.completed = 0;
        recorded['lull jobs --limit 1'].json = 'pending';
        recorded['lull status (2)'].json.jobs.succeeded -= 2;
      },
      // A pipeline was saved with no warning that its first parts can fail unseen.
      (recorded) => {
        for (const [line, result] of Object.entries(recorded))
          if (line.startsWith('lull schedule add plain')) delete result.json.warnings;
      },
      // The job prints every variable whose name starts with LULL_FILE, and there are two more.
      (recorded) => {
        const logs = recorded['lull logs 10'].json;
        logs.output = logs.output
          .replace('LULL_FILE_NAME', 'LULL_FILE_EXT=JPG\n$&')
          .replace('LULL_FILE_STEM', 'LULL_FILE_RELDIR=2026\n$&');
      },
      // Job 2 has a high priority and needs. Whether job 4 starts first depends on how soon those are probed.
      (recorded) => {
        const shown = ['lull show 2', 'lull show 4'].map((line) => recorded[line].json);
        const listed = [recorded['lull wait 1 2'].json[1], recorded['lull jobs --search flags'].json[0]];
        for (const job of [...shown, ...listed]) {
          delete job.runId;
          delete job.runs?.[0].id;
        }
      },
    ],
  },
};

export function corrected(release: string, scenario: string, recorded: Observations): Observations {
  const copy = structuredClone(recorded);
  for (const correct of CORRECTIONS[release]?.[scenario] ?? []) correct(copy);
  return copy;
}
