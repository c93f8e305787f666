import type { Database } from 'better-sqlite3';

const WITH_CHECKS = `
  SELECT id, gate, payload FROM jobs
  WHERE state <> 'succeeded' AND instr(gate, '"type":"check"') AND json_valid(gate) AND json_valid(payload)`;

/** Gives the checks of the jobs that can still run the variables of their job. */
export function giveChecksVariables(db: Database): void {
  const update = db.prepare('UPDATE jobs SET gate = ? WHERE id = ?');
  for (const job of db.prepare<[], { id: number; gate: string; payload: string }>(WITH_CHECKS).all()) {
    const { env, envFile } = (JSON.parse(job.payload) ?? {}) as { env?: object; envFile?: string };
    if (env === undefined && envFile === undefined) continue;
    const gate = JSON.parse(job.gate) as { needs: { type: string }[] };
    const needs = gate.needs.map((need) => (need.type === 'check' ? { ...need, env, envFile } : need));
    update.run(JSON.stringify({ ...gate, needs }), job.id);
  }
}
