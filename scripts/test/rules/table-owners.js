/**
 * The folder of core/src that may write each table, with its subfolders. To add a table, name it here.
 * A name that ends in `*` stands for every table that starts so.
 */
const TABLES = {
  catalog: ['identity', 'settings', 'sqlite_sequence'],
  queue: [
    'queues',
    'jobs',
    'runs',
    'lanes',
    'lane_heads*',
    'locks',
    'lock_*',
    'dependencies',
    'dependency_cancels',
    'rate_*',
    'finished_totals',
    'job_counts',
    'journal',
    'owners',
    'recoveries',
    'recovery_items',
    'handovers',
    'remote_passwords',
  ],
  tasks: ['secret_addresses'],
  'features/batches': ['batches', 'batch_*'],
  'features/hooks': ['owed_hooks'],
  'features/idempotency': ['idempotency_keys'],
  'features/idle': ['idle_drains'],
  'features/jobs': ['open_drains'],
  'features/notices': ['notices', 'notice_*', 'pending_notices'],
  'features/pings': ['ping_*'],
  'features/presence': ['presence'],
  'features/receipts': ['wait_spans', 'job_terms'],
  'features/schedules': [
    'schedules',
    'schedule_results',
    'schedule_triggers',
    'schedule_events',
    'schedule_runs',
    'schedule_days',
    'firings',
    'misses',
  ],
  'features/week': ['week_days'],
  'features/workflows': ['workflows', 'workflow_*', 'swept_timers'],
};

/**
 * Returns the owner's path, such as `core/src/queue/`, or null if the table has none.
 *
 * @param {string} table
 */
export function ownerOf(table) {
  /** @param {string} name */
  const matches = (name) => (name.endsWith('*') ? table.startsWith(name.slice(0, -1)) : table === name);
  const owner = Object.entries(TABLES).find(([, names]) => names.some(matches));
  return owner ? `core/src/${owner[0]}/` : null;
}
