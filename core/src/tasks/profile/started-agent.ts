import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { tryOr } from '../../contract/index.ts';
import type { Variables } from '../../platform/base/platform.ts';
import { platform } from '../../platform/current.ts';
import { haveChanged, readStamps, type Stamps } from './stamps.ts';

const agent = z.object({ SSH_AUTH_SOCK: z.string(), SSH_AGENT_PID: z.string() });
const record = z.object({ agent, stamps: z.array(z.tuple([z.string(), z.string()])) });

/** A killed agent leaves its socket behind, so only its process tells. False if the variables name none. */
export function hasLiveAgent({ SSH_AGENT_PID }: Variables): boolean {
  const pid = Number(SSH_AGENT_PID);
  if (!(pid > 0)) return false;
  if (platform.findProcess) return platform.findProcess(pid)?.zombie === false;
  return tryOr(() => process.kill(pid, 0), false);
}

/**
 * The ssh-agent that the profile started at an earlier reading. The next reading inherits it, so that the profile
 * starts no other. It is kept in a file, since each `lull drain` is a new process.
 */
export class StartedAgent {
  readonly #file: string;

  constructor(home: string) {
    this.#file = join(home, 'ssh-agent.json');
  }

  /** Empty if the agent has ended. Also after an edit, since a profile that finds an agent set would choose no other. */
  async read(): Promise<Variables> {
    const stored = tryOr(() => record.parse(JSON.parse(readFileSync(this.#file, 'utf8'))), null);
    return stored && hasLiveAgent(stored.agent) && !(await haveChanged(new Map(stored.stamps)))
      ? stored.agent
      : {};
  }

  async remember(variables: Variables, profileFiles: Stamps): Promise<void> {
    const started = agent.safeParse(variables).data;
    if (!started) return;
    const stamps = [...profileFiles, ...(await readStamps([started.SSH_AUTH_SOCK]))];
    const text = JSON.stringify({ agent: started, stamps });
    // Without the file the next reading only starts one more agent, so a full disk must not fail the job.
    tryOr(() => writeFileSync(this.#file, text, { mode: 0o600 }), undefined);
  }
}
