import type { Database } from 'better-sqlite3';

// These types describe what formats 1 and 2 hold, so they must not be replaced by the engine's, which will change.
interface Format1Row {
  kind: string;
  name: string;
  queue: string;
  priority: number;
  payload: string;
  subject: string | null;
  subjectPlace: string | null;
  attemptLimit: number;
  backoffMs: number | null;
  failOnCrash: number;
  gate: string;
}

interface Format1Step {
  row?: Format1Row;
  steps?: Format1Step[];
}

function convertRow(row: Format1Row): { job: object; diskFacts: object } {
  const { kind, name, queue, subject, subjectPlace, backoffMs } = row;
  const { needs = [] } = JSON.parse(row.gate || '{}') as { needs?: { path?: string; mounted?: true }[] };
  const mountPoints = needs.filter((need) => need.mounted).map((need) => need.path);
  return {
    job: {
      kind,
      name,
      queue,
      priority: ['high', 'normal', 'low'][row.priority],
      payload: kind === 'workflow' ? convertWorkflowPayload(row.payload) : row.payload,
      attempts: row.attemptLimit,
      backoffMs,
      onCrash: row.failOnCrash ? 'fail' : 'rerun',
      needs: needs.map(({ mounted: _mounted, ...need }) => need),
    },
    diskFacts: {
      mountPoints: mountPoints.length > 0 ? mountPoints : undefined,
      subject: subject === null ? undefined : { name: subject, place: subjectPlace ?? undefined },
    },
  };
}

/** A definition is converted as a group of steps is. */
function convertStep({ row, ...step }: Format1Step): object {
  return { ...step, ...(row && convertRow(row)), ...(step.steps && { steps: step.steps.map(convertStep) }) };
}

function convertWorkflowPayload(payload: string): string {
  const { definition } = JSON.parse(payload) as { definition: Format1Step };
  return JSON.stringify({ definition: convertStep(definition) });
}

const CONVERSIONS: Record<string, (json: string) => string> = {
  to_template: (json) => JSON.stringify(convertRow(JSON.parse(json) as Format1Row).job),
  to_disk_facts: (json) => JSON.stringify(convertRow(JSON.parse(json) as Format1Row).diskFacts),
  to_definition: (json) => JSON.stringify(convertStep(JSON.parse(json) as Format1Step)),
  to_workflow_payload: convertWorkflowPayload,
};

/** Format 1 stored the values of an INSERT into `jobs` for each schedule and workflow step. */
export function storeTemplates(db: Database): void {
  for (const [name, convert] of Object.entries(CONVERSIONS)) {
    db.function(name, (json: string) => {
      try {
        return convert(json);
      } catch {
        // A damaged value stays as it is and fails when it is used, so that the rest of the catalog still opens.
        return null;
      }
    });
  }
  db.exec(`
    ALTER TABLE schedules ADD COLUMN disk_facts TEXT NOT NULL DEFAULT '{}';
    UPDATE schedules SET job = coalesce(to_template(job), job), disk_facts = coalesce(to_disk_facts(job), '{}');
    UPDATE workflows SET definition = coalesce(to_definition(definition), definition);
    UPDATE jobs SET payload = coalesce(to_workflow_payload(payload), payload) WHERE kind = 'workflow'`);
}
