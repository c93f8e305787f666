import type { Notice } from '@lull/core/internal/contract';
import { Notification } from 'electron';
import type { Backend } from '@lull/core/internal/host';
import { follow } from './following.ts';
import { appIcon } from './icon.ts';
import { runInWindow } from './window.ts';

const KEPT = 20;

// A notification that is garbage collected no longer hears its click.
const clickable: Notification[] = [];

/** Linux notification servers read the body as markup, and a job's name or error can hold anything. */
function asPlainText(body: string): string {
  if (process.platform !== 'linux') return body;
  return body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function notify({ title, body }: Notice): void {
  if (!Notification.isSupported()) return;
  const notification = new Notification({ title, body: asPlainText(body), icon: appIcon(64) });
  notification.on('click', () => runInWindow('notices')).show();
  if (clickable.push(notification) > KEPT) clickable.shift()?.close();
}

/** Shows each notice made since this launch once. Earlier ones wait in the window's list. */
export function showNotifications(backend: Backend): void {
  const launchedAt = Date.now();
  let lastSeenId: number | null = null;
  // By id once there is one to go by, since the clock can be set back.
  const isNew = ({ id, at }: Notice): boolean =>
    lastSeenId === null ? Date.parse(at) >= launchedAt : id > lastSeenId;

  follow(backend, 'notices.list', async () => {
    const { items } = await backend.ask('notices.list', { limit: KEPT });
    const { desktop } = await backend.ask('notices.settings', {});
    const fresh = items.filter((notice) => isNew(notice) && !notice.read);
    lastSeenId = items[0]?.id ?? 0;
    if (desktop) for (const notice of fresh.toReversed()) notify(notice);
  });
}
