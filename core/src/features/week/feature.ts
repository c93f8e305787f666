import { settingsChanged } from '../../catalog/settings.ts';
import { readRetention } from '../../queue/store/prune.ts';
import type { Feature } from '../feature.ts';
import { IdleMonitor } from '../idle/idle-monitor.ts';
import { readUse } from './read-use.ts';
import { eraseRecord, pruneRecord, recordFromNow } from './record.ts';
import { startRecording } from './recording.ts';
import { readWeek } from './usual-week.ts';

export const weekFeature = {
  setUp(runtime) {
    runtime.catalog.on(settingsChanged, ({ before, after }) => {
      if (after.recordWeek && !before.recordWeek) recordFromNow(runtime);
    });
  },
  start: (runtime) =>
    startRecording(runtime, () => readUse(runtime.get(IdleMonitor).sensors, runtime.clock, runtime.stopping)),
  // The retention that is given is longer than the stored one by what is in doubt of the clock.
  prune: async (runtime, { maxAgeMs }) =>
    pruneRecord(runtime, Math.max(0, maxAgeMs - readRetention(runtime.context).maxAgeMs)),
  api: {
    'week.get': readWeek,
    'week.erase': (runtime) => ({ erasedMs: eraseRecord(runtime) }),
  },
} satisfies Feature;
