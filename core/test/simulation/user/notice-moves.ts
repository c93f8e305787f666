import { MINUTE } from '../../../src/contract/index.ts';
import { waitUntilNone } from '../common/wait-until-none.ts';
import { ANSWERS, CHANNELS, NOTICE_COMMAND, WEBHOOK } from './channels.ts';
import type { UserMove, UserSimulation } from './user-simulation.ts';

/** A notice waits up to a minute for schedules to catch up, and half a minute after the one before it. */
const TELLS_WITHIN_MS = 3 * MINUTE;

async function setChannels(simulation: UserSimulation): Promise<void> {
  const { model, observer } = simulation;
  if (model.records.channelsAfter !== null) return;
  const saved = await simulation.call('notices.configure', { webhook: WEBHOOK, command: NOTICE_COMMAND });
  if (saved) model.records.channelsAfter = observer.lastNoticeId();
}

function changeAnswer({ channels, random, trace }: UserSimulation): void {
  channels.answer = channels.answer === 200 ? random.pick(ANSWERS) : 200;
  trace.note(`the channels now answer with ${channels.answer}`);
}

async function findSilentChannel(simulation: UserSimulation, noticeId: number): Promise<string | undefined> {
  const { channels, trace } = simulation;
  for (const name of CHANNELS.filter((each) => !channels.received[each].has(noticeId))) {
    const attention = await simulation.read('attention.list', {});
    if (!attention.some(({ channel }) => channel === name))
      return `Notice ${noticeId} has not reached the ${name}, and the Overview has ${JSON.stringify(attention)}.`;
    trace.count('failing channels seen');
  }
  return undefined;
}

/** Holds whatever the user has paused, and however full the queues are. */
export async function checkNotices(simulation: UserSimulation): Promise<void> {
  const { model, observer } = simulation;
  const { untold, channelsAfter } = model.records;
  const check = 'a notice arrives, or its channel shows as failing';
  const findUntold = (): string | undefined =>
    untold && observer.lastNoticeId() <= untold.afterNotice
      ? `No notice followed the failure of job ${untold.jobId}.`
      : undefined;
  await waitUntilNone(simulation, findUntold, check, TELLS_WITHIN_MS);
  // An older notice may have been given up, which its channel showed until a later one got through.
  const latest = observer.lastNoticeId();
  if (latest > (channelsAfter ?? Infinity))
    await waitUntilNone(simulation, () => findSilentChannel(simulation, latest), check, TELLS_WITHIN_MS);
}

export const NOTICE_MOVES: UserMove[] = [
  [3, setChannels],
  [2, changeAnswer],
];
