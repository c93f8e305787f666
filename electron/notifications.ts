import { addressOfNotice, type Notice } from '@lull/core/internal/contract';
import { Notification } from 'electron';
import type { Backend } from '@lull/core/internal/host';
import { appIcon } from './icon.ts';
import { refreshOnChange } from './refresh-on-change.ts';
import { describeNotificationRefusal } from './refusals.ts';
import { runInWindow } from './window.ts';

const MAX_NOTIFICATIONS = 20;

// A notification that is garbage collected no longer receives clicks.
const clickable: Notification[] = [];

/** Linux notification servers read the body as markup, and a job's name or error can hold anything. */
function asPlainText(body: string): string {
  if (process.platform !== 'linux') return body;
  return body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function showNotification({ title, body, items }: Notice, backend: Backend): void {
  const report = (error: string | null): void =>
    void backend.call('app.report', {
      notificationRefusal: error === null ? null : describeNotificationRefusal(error, process.platform),
    });
  if (!Notification.isSupported()) return report('it has no support for them');
  const notification = new Notification({ title, body: asPlainText(body), icon: appIcon(64) });
  notification.on('show', () => report(null)).on('failed', (_event, error) => report(error));
  notification.on('click', () => runInWindow({ address: addressOfNotice({ items }) })).show();
  if (clickable.push(notification) > MAX_NOTIFICATIONS) clickable.shift()?.close();
}

/** Shows a notification for each notice created since launch. Earlier notices appear only in the console. */
export function showNotifications(backend: Backend): void {
  const launchedAt = Date.now();
  let lastSeenId: number | null = null;
  // Compares ids as soon as one is known, because the clock can be set back.
  const isNew = ({ id, at }: Notice): boolean =>
    lastSeenId === null ? Date.parse(at) >= launchedAt : id > lastSeenId;

  refreshOnChange(backend, 'notices.list', async () => {
    const { items } = await backend.callOrThrow('notices.list', { limit: MAX_NOTIFICATIONS });
    const { desktop } = await backend.callOrThrow('notices.settings', {});
    const fresh = items.filter((notice) => isNew(notice) && !notice.read);
    lastSeenId = items[0]?.id ?? 0;
    if (desktop) for (const notice of fresh.toReversed()) showNotification(notice, backend);
  });
}
