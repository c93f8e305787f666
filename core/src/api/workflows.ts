import { workflowState, type WorkflowDetail } from '../contract/index.ts';
import { explainWait } from '../engine/waiting.ts';
import { toResult } from '../tasks/step-result.ts';
import {
  cancelWorkflow,
  checkSignalData,
  retryWorkflow,
  setWorkflowPaused,
  signalWorkflow,
  startWorkflow,
} from '../workflows/control.ts';
import { countOrphans, purgeOrphans } from '../workflows/sweep.ts';
import { checkWorkflowFile, readWorkflowFile } from '../workflows/workflow-file.ts';
import { findWorkflowIds, presentSteps, readEvents, readWorkflow } from '../workflows/workflow-reader.ts';
import { toPage, type ApiContext, type Handlers, type MethodOf } from './context.ts';
import { endUnattended } from './jobs.ts';

function read({ system, demands }: ApiContext, id: number): WorkflowDetail {
  return readWorkflow(system.context, id, explainWait(system, demands));
}

export const workflowHandlers: Handlers<MethodOf<'workflows'>> = {
  'workflows.list': (api, { states = workflowState.options, search = '', cursor, limit }) => {
    const ids = findWorkflowIds(api.system.context, { states, search: search.trim() }, limit + 1, cursor);
    return toPage(
      ids.map((id) => read(api, id)).map(({ steps: _steps, source: _source, ...workflow }) => workflow),
      limit,
    );
  },

  'workflows.get': (api, { id }) => read(api, id),

  'workflows.events': ({ system }, { id, run, cursor, limit }) =>
    toPage(readEvents(system.context, id, { run, limit: limit + 1, afterId: cursor }), limit),

  'workflows.check': ({ system }, file) => {
    const { definition, problems } = checkWorkflowFile(system.context, file);
    return { name: definition?.name ?? null, steps: presentSteps(definition?.steps ?? []), problems };
  },

  'workflows.start': (api, file) =>
    read(api, startWorkflow(api.system.context, readWorkflowFile(api.system.context, file))),

  'workflows.pause': (api, { id }) => {
    setWorkflowPaused(api.system.context, id, true);
    return read(api, id);
  },

  'workflows.resume': (api, { id }) => {
    setWorkflowPaused(api.system.context, id, false);
    return read(api, id);
  },

  'workflows.cancel': async (api, { id }) => {
    cancelWorkflow(api.system.context, id);
    await endUnattended(api);
    return read(api, id);
  },

  'workflows.retry': (api, { id }) => {
    retryWorkflow(api.system.context, id);
    return read(api, id);
  },

  'workflows.signal': (api, { id, name, data }) => {
    signalWorkflow(api.system.context, id, name, toResult(checkSignalData(data) ?? ''));
    return read(api, id);
  },

  'workflows.orphans': ({ system }) => ({ count: countOrphans(system.context) }),
  'workflows.purgeOrphans': ({ system }) => ({ removed: purgeOrphans(system.context) }),
};
