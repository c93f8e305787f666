// With these, neither the lanes that have no gate nor the next start time takes a walk over thousands of gated lanes.
export const GATED_LANES = `
  CREATE INDEX lanes_ungated ON lanes (queue) WHERE gate = '';
  CREATE INDEX jobs_gated ON jobs (run_at) WHERE state = 'pending' AND gate <> '';`;
