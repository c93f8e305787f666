import { plural } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { listChannels, listFailingChannels, readNoticeSettings } from '../notices/channels.ts';
import { readAppReport } from './app-report.ts';
import { failed, passed, warning, type CheckResult } from './check-result.ts';

/** It sends nothing, and goes by each channel's latest attempt. Null if there is nothing to say. */
export function checkChannels(context: QueueContext): CheckResult | null {
  const channels = listChannels(context);
  const failing = listFailingChannels(context).map(({ name, message }) => `${name}: ${message}`);
  if (failing.length > 0)
    return failed(failing.join(' '), 'Correct or remove it, then run: lull notices test', 'channel-unproven');
  const { notificationRefusal } = readAppReport(context.catalog);
  if (notificationRefusal && readNoticeSettings(context).desktop) return warning(notificationRefusal, null);
  if (channels.length === 0) return null;
  const untried = channels.filter(({ deliveredAt }) => deliveredAt === null).map(({ name }) => name);
  return untried.length > 0
    ? warning(
        `No notice has reached ${untried.join(', ')} yet.`,
        'Send one: lull notices test',
        'channel-unproven',
      )
    : passed(`The latest notice was delivered to ${plural(channels.length, 'channel')}.`);
}
