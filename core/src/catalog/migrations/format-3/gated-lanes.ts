import { EVER } from '../format-1/queue-tables.ts';

// With these, neither the lanes that have no gate nor the next start time takes a walk over thousands of gated lanes.
// The view sums the lanes in the order of their key, which spares its readers a sort of them all.
export const GATED_LANES = `
  CREATE INDEX lanes_ungated ON lanes (queue) WHERE gate = '';
  CREATE INDEX jobs_gated ON jobs (run_at) WHERE state = 'pending' AND gate <> '';

  DROP VIEW job_counts;
  CREATE VIEW job_counts AS
    SELECT queue, state, total FROM finished_totals WHERE minute = ${EVER}
    UNION ALL SELECT queue, 'pending', sum(total) FROM lanes GROUP BY queue
    UNION ALL SELECT queue, 'pending', count(*) FROM jobs INDEXED BY jobs_by_state WHERE state = 'delegated' GROUP BY queue
    UNION ALL SELECT queue, state, count(*) FROM jobs INDEXED BY jobs_by_state WHERE state = 'running' GROUP BY queue;`;
