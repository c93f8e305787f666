import type { Catalog } from '../catalog/catalog.ts';
import type { RemoteState } from '../contract/index.ts';
import type { Route } from './store/handovers.ts';
import type { NeedJudge } from './need.ts';
import type { WorkflowLink } from './workflow-link.ts';

/** What every operation on the queue works with. */
export interface QueueContext {
  catalog: Catalog;
  now: () => number;
  needs: NeedJudge;
  workflows: WorkflowLink;
  remoteState: (route: Route) => RemoteState;
  /** Told when a job is or will be ready. It is called inside transactions, so it must only take note. */
  onReady: (at: number) => void;
}
