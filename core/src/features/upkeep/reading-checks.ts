import type { ReadingSources, Sensors } from '../../contract/index.ts';
import type { QueueContext } from '../../queue/context.ts';
import { listQueues } from '../../queue/store/queues.ts';
import { passed, warning, type CheckResult } from './check-result.ts';

export function checkIdle({ idle, input, lock, inhibitors }: ReadingSources): CheckResult {
  if (idle.source === 'cpu')
    return passed('There is no desktop session, so the machine is idle when other programs use little CPU.');
  const others = [
    lock ? `The lock comes from ${lock}.` : 'The lock cannot be read.',
    inhibitors ? `Inhibitors come from ${inhibitors}.` : 'Inhibitors cannot be read.',
  ];
  if (idle.source === 'input') return passed([`Input comes from ${input}.`, ...others].join(' '));
  return warning(
    ['Lull cannot tell whether this machine is idle, so idle queues wait.', idle.problem, ...others]
      .filter(Boolean)
      .join(' '),
    'Give them a maximum wait: lull queue set idle --max-wait 12h',
    'idle-unknown',
  );
}

export function checkPower({ sleep, power, network }: ReadingSources): CheckResult {
  return passed(
    [
      sleep ? `Sleep is announced by ${sleep}.` : 'Sleep is noticed only by the gap that it leaves.',
      power ? `Power comes from ${power}.` : 'Power cannot be read, and counts as mains.',
      network
        ? `Whether the network is metered comes from ${network}.`
        : 'Whether the network is metered is unknown.',
    ].join(' '),
  );
}

/** Asks for it for a moment, if any queue would. */
export async function checkKeepAwake(context: QueueContext, sensors: Sensors): Promise<CheckResult | null> {
  if (!listQueues(context).some((queue) => queue.keepAwake)) return null;
  const awake = sensors.keepAwake();
  await awake.answered;
  const refusal = awake.refusal?.() ?? (awake.held() ? null : 'Lull cannot keep the machine awake.');
  awake.release();
  return refusal
    ? warning(
        refusal,
        'Run Lull in a desktop session, or turn automatic sleep off. "Keeping awake" in the manual has more.',
      )
    : passed('Lull can keep the machine awake.');
}
