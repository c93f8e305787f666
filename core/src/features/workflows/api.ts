import { workflowState, type WorkflowDetail } from '../../contract/index.ts';
import { explainWait } from '../../queue/runtime/explain-wait.ts';
import { toResult } from '../../tasks/output/step-result.ts';
import {
  cancelWorkflow,
  checkSignalData,
  retryWorkflow,
  setWorkflowPaused,
  signalWorkflow,
  startWorkflow,
} from './control.ts';
import { countOrphans, purgeOrphans } from './sweep.ts';
import { checkWorkflowFile, readWorkflowFile } from './workflow-file.ts';
import { findWorkflowIds, presentSteps, readEvents, readWorkflow } from './workflow-reader.ts';
import { toPage, type ApiContext, type Handlers, type MethodOf } from '../feature.ts';
import { endUnattended } from '../jobs/jobs-api.ts';

function read({ runtime, demands }: ApiContext, id: number): WorkflowDetail {
  return readWorkflow(runtime.context, id, explainWait(runtime, demands));
}

export const workflowHandlers: Handlers<MethodOf<'workflows'>> = {
  'workflows.list': (api, { states = workflowState.options, search = '', cursor, limit }) => {
    const ids = findWorkflowIds(api.runtime.context, { states, search: search.trim() }, limit + 1, cursor);
    return toPage(
      ids.map((id) => read(api, id)).map(({ steps: _steps, source: _source, ...workflow }) => workflow),
      limit,
    );
  },

  'workflows.get': (api, { id }) => read(api, id),

  'workflows.events': ({ runtime }, { id, run, cursor, limit }) =>
    toPage(readEvents(runtime.context, id, { run, limit: limit + 1, afterId: cursor }), limit),

  'workflows.check': ({ runtime }, file) => {
    const { definition, problems } = checkWorkflowFile(runtime.context, file);
    return { name: definition?.name ?? null, steps: presentSteps(definition?.steps ?? []), problems };
  },

  'workflows.start': (api, file) =>
    read(api, startWorkflow(api.runtime.context, readWorkflowFile(api.runtime.context, file))),

  'workflows.pause': (api, { id }) => {
    setWorkflowPaused(api.runtime.context, id, true);
    return read(api, id);
  },

  'workflows.resume': (api, { id }) => {
    setWorkflowPaused(api.runtime.context, id, false);
    return read(api, id);
  },

  'workflows.cancel': async (api, { id }) => {
    cancelWorkflow(api.runtime.context, id);
    await endUnattended(api);
    return read(api, id);
  },

  'workflows.retry': (api, { id }) => {
    retryWorkflow(api.runtime.context, id);
    return read(api, id);
  },

  'workflows.signal': (api, { id, name, data }) => {
    signalWorkflow(api.runtime.context, id, name, toResult(checkSignalData(data) ?? ''));
    return read(api, id);
  },

  'workflows.orphans': ({ runtime }) => ({ count: countOrphans(runtime.context) }),
  'workflows.purgeOrphans': ({ runtime }) => ({ removed: purgeOrphans(runtime.context) }),
};
