import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import type { OutgoingRequest } from '../../../src/tasks/http/redirect.ts';
import type { Command } from './fake-keeper.ts';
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
  readonly #noticeOfRun = new Map<number, number>();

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

  /** Returns whether the command can succeed. */
  commandStarted({ runId, launch }: Command): boolean {
    if (!launch.args.join(' ').includes(NOTICE_COMMAND))
      this.#simulation.trace.fail(
        'no job is lost',
        `Run ${runId} is of no command of the user's: ${launch.args.join(' ')}`,
      );
    else this.#noticeOfRun.set(runId, noticeIdIn(readFileSync(launch.inputFile ?? '', 'utf8')));
    return this.answer === 200;
  }

  commandEnded({ runId, exit }: Command): void {
    this.#tried('command', this.#noticeOfRun.get(runId) ?? 0, exit?.ending.type === 'done');
  }

  #tried(channel: ChannelName, id: number, arrived: boolean): void {
    const { trace } = this.#simulation;
    trace.note(`notice ${id} ${arrived ? 'arrives at' : 'is refused by'} the ${channel}`);
    trace.count(arrived ? 'notices delivered' : 'notices refused');
    if (arrived) this.received[channel].add(id);
  }
}
