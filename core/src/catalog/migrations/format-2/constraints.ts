import type { Database } from 'better-sqlite3';

const CHANGES = [
  {
    table: 'jobs',
    from: `WHEN 'pending' THEN finished_at IS NULL`,
    to: `WHEN 'pending' THEN finished_at IS NULL
    WHEN 'delegated' THEN finished_at IS NULL`,
  },
  // Which timings have a next time is for their own code to say.
  {
    table: 'schedules',
    from: `CHECK ((next_at IS NOT NULL) = (state = 'active' AND cron <> '@reboot'))`,
    to: `CHECK (next_at IS NULL OR state = 'active')`,
  },
];

/**
 * Widens two CHECK constraints by editing the schema's text, as section 7 of SQLite's "ALTER TABLE" page allows for a
 * change that every stored row still satisfies. Rebuilding `jobs` would copy every job and its ten indexes.
 */
export function widenConstraints(db: Database): void {
  const version = Number(db.pragma('schema_version', { simple: true }));
  db.unsafeMode(true);
  try {
    db.pragma('writable_schema = ON');
    const edit = db.prepare(
      'UPDATE sqlite_schema SET sql = replace(sql, :from, :to) WHERE name = :table AND instr(sql, :from)',
    );
    for (const change of CHANGES) {
      if (edit.run(change).changes !== 1)
        throw new Error(`The table ${change.table} is not that of format 1.`);
    }
    db.pragma(`schema_version = ${version + 1}`);
  } finally {
    db.pragma('writable_schema = RESET');
    db.unsafeMode(false);
  }
}
