import type { Json } from './rig.ts';
import type { Observations } from './transcript.ts';

type Correction = (recorded: Record<string, Json>) => void;

/** Results of a release that were wrong, with their right values. By release, and then by scenario. */
const CORRECTIONS: Record<string, Record<string, Correction[]>> = {
  b32a01d: {
    commands: [
      // The two deliveries of a notice were counted and listed as the user's jobs.
      (recorded) => {
        recorded['lull drain --queue default (3)'].json.completed = 0;
        recorded['lull jobs --limit 1'].json = 'pending';
      },
    ],
  },
};

export function corrected(release: string, scenario: string, recorded: Observations): Observations {
  const copy = structuredClone(recorded);
  for (const correct of CORRECTIONS[release]?.[scenario] ?? []) correct(copy);
  return copy;
}
