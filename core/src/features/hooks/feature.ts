import { tryOr } from '../../contract/index.ts';
import type { Policy } from '../../queue/context.ts';
import type { Feature } from '../feature.ts';
import { hookOwed } from './events.ts';
import { OwedHooks } from './owed-hooks.ts';
import { countOwedHooks } from './store.ts';

export const hooksFeature = {
  setUp(runtime): Policy {
    const { catalog, owner } = runtime;
    const hooks = runtime.get(OwedHooks);
    // A hook may call `lull`, which would wait for as long as a single call holds the data folder.
    if (!owner.host) return { recover: () => hooks.runBriefly() };
    catalog.on(hookOwed, () => catalog.afterCommit(() => void tryOr(() => hooks.startOwed(), 0)));
    return { whenIdle: () => hooks.whenDone().catch(() => {}) };
  },
  start: (runtime) => runtime.get(OwedHooks).start(),
  api: { 'hooks.owed': ({ context }, of) => ({ count: countOwedHooks(context, of) }) },
} satisfies Feature;
