import { A_LULL, formatMoment, loadOf, plural } from '@lull/core/internal/contract';
import type { Queue, Remote } from '@lull/core/internal/contract';
import { CircleDot, CirclePause, CirclePlay, Clock, Hand, Moon, Server, Unplug } from 'lucide-react';
import type { LabelledLook } from '../../ui/mark.tsx';
import { findOpening } from '../jobs/opening.ts';
import { isDown } from '../remote/use-remotes.ts';

const WHEN_ICONS = { always: CircleDot, idle: Moon, manual: Hand };

const waiting = (label: string): LabelledLook => ({ icon: Clock, tone: 'muted', label });

/** The next edge of the queue's hours, in words that follow a status. A manual queue's hours do nothing. */
function describeHours({ when, hoursOpenAt, hoursCloseAt, zone }: Queue, now: number): string {
  if (when === 'manual') return '';
  if (hoursOpenAt) return `; its hours open ${formatMoment(hoursOpenAt, now, zone)}`;
  return hoursCloseAt ? `; its hours close ${formatMoment(hoursCloseAt, now, zone)}` : '';
}

/** What a queue is doing or what holds it. */
export function statusOf(queue: Queue, remotes: Remote[], now: number): LabelledLook {
  const { paused, waitingFor, counts, tally, oldestReadyAt, when, remote } = queue;
  const { handedOver, workers } = loadOf(remotes);
  const hours = describeHours(queue, now);
  const opening = findOpening(waitingFor, queue.name);
  const held = waiting(opening ? `Opens ${opening}` : `Waiting for ${waitingFor ?? A_LULL}`);
  if (remotes.some(isDown)) return { icon: Unplug, tone: 'danger', label: 'Redis is unreachable' };
  if (paused) return { icon: CirclePause, tone: 'warning', label: 'Paused' };
  if (handedOver > 0 && workers === 0) return { icon: Clock, tone: 'warning', label: 'Waiting for a worker' };
  if (counts.running > 0 && tally.running + handedOver === 0) return held;
  if (counts.running > 0) {
    const running = handedOver > 0 ? `Running on ${plural(workers, 'worker')}` : 'Running';
    const cause = opening ? `it to open ${opening}` : waitingFor;
    const rest = cause ? `; the rest wait for ${cause}` : hours;
    return { icon: CirclePlay, tone: 'active', label: running + rest };
  }
  if (waitingFor) return held;
  if (tally.pending === 0 && tally.paused > 0) return waiting('Its jobs are paused');
  if (counts.pending > 0)
    return waiting((oldestReadyAt ? 'Its jobs are waiting' : 'Its jobs start later') + hours);
  if (remote === null) return { icon: WHEN_ICONS[when], tone: 'muted', label: `Nothing to run${hours}` };
  const crew = workers > 0 ? plural(workers, 'worker') : 'no worker';
  return { icon: Server, tone: 'muted', label: `Nothing to run, with ${crew}${hours}` };
}
