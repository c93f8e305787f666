import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import type { AttemptFailure } from '../../../src/features/notices/attempt.ts';
import type { OutgoingRequest } from '../../../src/tasks/http/redirect.ts';
import type { UserSimulation } from './user-simulation.ts';

export const WEBHOOK = 'https://alerts.invalid/hook';
export const NOTICE_COMMAND = 'tell-the-user';

export const CHANNELS = ['webhook', 'command'] as const;
type ChannelName = (typeof CHANNELS)[number];

/** What the webhook answers with: a status, or nothing. The command works only while this is 200. */
export const ANSWERS = [200, 400, 503, 'no connection'] as const;

const noticeIdIn = (json: string | undefined): number => (JSON.parse(json ?? '{}') as { id: number }).id;

/** The far ends of the user's webhook and notice command. Nothing leaves the process. */
export class Channels {
  answer: (typeof ANSWERS)[number] = 200;
  /** The ids of the notices that have really arrived. */
  readonly received: Record<ChannelName, Set<number>> = { webhook: new Set(), command: new Set() };
  readonly #simulation: UserSimulation;

  constructor(simulation: UserSimulation) {
    this.#simulation = simulation;
  }

  exchange = ({ body }: OutgoingRequest): Promise<IncomingMessage> => {
    const { answer } = this;
    this.#tried('webhook', noticeIdIn(body), answer === 200);
    if (answer === 'no connection')
      return Promise.reject(Object.assign(new Error('connect ECONNREFUSED'), { code: 'ECONNREFUSED' }));
    const response = Object.assign(Readable.from([]), { statusCode: answer, headers: {}, complete: true });
    return Promise.resolve(response as IncomingMessage);
  };

  runCommand = (_channel: unknown, { id }: { id: number }): Promise<AttemptFailure | null> => {
    const arrives = this.answer === 200;
    this.#tried('command', id, arrives);
    return Promise.resolve(arrives ? null : { error: 'Exit code 1.', isFinal: this.answer === 400 });
  };

  #tried(channel: ChannelName, id: number, arrived: boolean): void {
    const { trace } = this.#simulation;
    trace.note(`notice ${id} ${arrived ? 'arrives at' : 'is refused by'} the ${channel}`);
    trace.count(arrived ? 'notices delivered' : 'notices refused');
    if (arrived) this.received[channel].add(id);
  }
}
