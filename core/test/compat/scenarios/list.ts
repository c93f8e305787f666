import { LONGEST_MS, type Rig } from '../support/rig.ts';
import type { Observations } from '../support/transcript.ts';
import { api } from './api.ts';
import { commands } from './commands.ts';
import { carryOn, facts, restore } from './data-folder.ts';
import { help } from './help.ts';
import { library } from './library.ts';

interface Scenario {
  /** The name of its recording. */
  name: string;
  promise: string;
  play: (rig: Rig, release: string) => Promise<Observations>;
  /** How far a time may be from the recorded one. */
  toleranceMs: number;
}

export const SCENARIOS: Scenario[] = [
  { name: 'help', promise: 'every command, operand and flag is still there', play: help, toleranceMs: 0 },
  {
    name: 'commands',
    promise: 'commands keep their exit codes, JSON, defaults, file keys and variables',
    play: commands,
    toleranceMs: LONGEST_MS,
  },
  {
    name: 'api',
    promise: 'an engine keeps its routes, methods and metrics',
    play: api,
    toleranceMs: LONGEST_MS,
  },
  {
    name: 'library',
    promise: 'a program for its library compiles and runs as it did',
    play: library,
    toleranceMs: 0,
  },
  { name: 'facts', promise: 'its data folder shows the same facts', play: facts, toleranceMs: 0 },
  { name: 'restore', promise: 'its daily backup can be restored', play: restore, toleranceMs: LONGEST_MS },
  {
    name: 'carry-on',
    promise: 'the work in its data folder is carried to its end',
    play: carryOn,
    toleranceMs: LONGEST_MS,
  },
];
