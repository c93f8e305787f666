import { delimiter } from 'node:path';
import { formatCount, tryOr, type JobSpec } from '../../contract/index.ts';
import type { Variables } from '../../platform/base/platform.ts';
import type { QueueContext } from '../../queue/context.ts';
import { DEFAULT_QUEUE } from '../../queue/queue-row.ts';
import { findQueue } from '../../queue/store/queues.ts';
import { selectBatches } from '../batches/store.ts';
import { selectSchedules } from '../schedules/store.ts';
import { findMissingPart, type MissingPart } from '../warnings/missing-parts.ts';
import { checkWorkflowFile } from '../workflows/workflow-file.ts';
import { passed, warning, type CheckResult } from './check-result.ts';

const LISTED = 5;

const WORDS: Record<MissingPart['type'], string> = {
  folder: 'would not find its folder',
  'env-file': 'would not find its env file',
  script: 'would not find its script',
  program: 'would not find',
  'not-executable': 'would not be allowed to run',
};

/** The jobs that schedules and batches will add, each with its source's name. */
function* listFutureJobs(context: QueueContext): Generator<[source: string, jobs: JobSpec[]]> {
  for (const { name, spec: stored } of selectSchedules(context, 'spec IS NOT NULL ORDER BY name')) {
    const spec = JSON.parse(stored ?? '{}') as JobSpec;
    const { workflow, cwd, path, queue } = spec;
    const steps =
      workflow && tryOr(() => checkWorkflowFile(context, { ...workflow, cwd, path, queue }).jobs, []);
    yield [`Schedule "${name}"`, steps ? steps.map((step) => step.spec) : [spec]];
  }
  for (const { name, spec } of selectBatches(
    context,
    `state <> 'trial' AND (pending > 0 OR spec ->> 'watch') ORDER BY name`,
  ))
    yield [`Batch "${name}"`, [{ cwd: spec.folder, ...spec.job }]];
}

async function listMissing(context: QueueContext, login: Variables): Promise<string[]> {
  const sentences = new Set<string>();
  for (const [source, jobs] of listFutureJobs(context)) {
    for (const spec of jobs.filter(({ queue }) => !findQueue(context, queue ?? DEFAULT_QUEUE)?.remote)) {
      // A mount that does not answer proves nothing, and has a check of its own.
      const missing = await findMissingPart(spec, login.PATH ?? '').catch(() => null);
      if (missing) sentences.add(`${source} ${WORDS[missing.type]} ${missing.name}.`);
    }
  }
  return [...sentences];
}

export async function checkPath(login: Variables, context: QueueContext | null): Promise<CheckResult> {
  const folders = login.PATH?.split(delimiter).filter(Boolean) ?? [];
  const missing = context ? await listMissing(context, login) : [];
  if (missing.length > 0) {
    const more = missing.length > LISTED ? ` There are ${formatCount(missing.length - LISTED)} more.` : '';
    return warning(
      missing.slice(0, LISTED).join(' ') + more,
      `Put it there, or correct the job. Your login shell's PATH: ${folders.join(delimiter)}`,
    );
  }
  return folders.length > 0
    ? passed(`Jobs get your login shell's PATH: ${folders.join(delimiter)}`)
    : warning('Your login shell gave no PATH.', 'Check that it starts without waiting for input.');
}
