import { CommanderError, type Command } from 'commander';
import * as fc from 'fast-check';
import { afterAll, afterEach, expect, vi } from 'vitest';
import { awkward, expectNoCrash, holds, mistyped } from '../../test/properties.ts';
import { Sandbox } from '../../test/sandbox.ts';
import { exactDuration, isRefusal, type JobDetail } from '../contract/index.ts';
import type { Installation } from './commands/installation.ts';
import { buildProgram } from './main.ts';

const sandbox = new Sandbox();
afterAll(() => sandbox.remove());
afterEach(() => {
  vi.restoreAllMocks();
  process.exitCode = 0;
});

/** Runs the CLI in this process. No engine is up, so no job runs. */
async function lull(...words: string[]): Promise<string> {
  let printed = '';
  vi.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((printed += String(text))));
  vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const argv = ['--home', sandbox.home, ...words];
  await buildProgram(argv, {} as Installation).parseAsync(argv, { from: 'user' });
  return printed;
}

const word = fc.oneof(awkward, fc.constantFrom('--', '--json', '--help', '--home', '--name', '-h'));

holds(
  'the words after -- and the values of flags are stored as they were typed',
  40,
  fc.record({
    words: fc.array(word, { minLength: 1 }),
    stdin: awkward,
    value: awkward,
    timeoutMs: fc.integer({ min: 1, max: 1e10 }),
    joined: fc.boolean(),
  }),
  async ({ words, stdin, value, timeoutMs, joined }) => {
    const flags = Object.entries({ stdin, env: `A=${value}`, timeout: exactDuration(timeoutMs) }).flatMap(
      ([name, text]) => (joined ? [`--${name}=${text}`] : [`--${name}`, text]),
    );
    const { id } = JSON.parse(await lull('--json', 'add', ...flags, '--', 'echo', ...words)) as JobDetail;
    const { payload } = JSON.parse(await lull('--json', 'show', String(id))) as JobDetail;
    expect(payload).toMatchObject({ command: ['echo', ...words], stdin, env: { A: value }, timeoutMs });
  },
);

/** Those that only read or store, and neither wait nor touch the machine. */
const COMMANDS = [
  'add',
  'jobs',
  'show',
  'cancel',
  'retry',
  'missed',
  'queue set',
  'schedule add',
  'schedule edit',
  'schedule next',
  'schedule backfill',
  'workflow list',
  'workflow signal',
];
const good = fc.constantFrom(
  '1',
  '5m',
  '18:00',
  '2027-03-01',
  '*/5 * * * *',
  'default',
  'high',
  'none',
  'UTC',
  'A=1',
  'ac',
  'http://job.invalid/',
);
const operand = fc.oneof(good, good, mistyped(good), awkward).filter((text) => text !== '-');

function findCommand(path: string): Command {
  return path.split(' ').reduce(
    (parent, name) => {
      const child = parent.commands.find((each) => each.name() === name);
      if (!child) throw new Error(`There is no command "${path}".`);
      return child;
    },
    buildProgram([], {} as Installation),
  );
}

const commandLine = fc.oneof(
  ...COMMANDS.map((path) => {
    const { options, registeredArguments } = findCommand(path);
    const flags = options
      .filter(({ long = '' }) => !['--workflow', '--wait', '--follow'].includes(long))
      .map(({ long = '', required }) => operand.map((text) => (required ? [long, text] : [long])));
    const operands = registeredArguments.filter((argument) => argument.name() !== 'command');
    const last = operands.length < registeredArguments.length ? ['--', 'true'] : [];
    return fc
      .tuple(
        fc.tuple(...operands.map(() => operand)),
        fc.array(fc.oneof(fc.constant([]), ...flags), { maxLength: 3 }),
      )
      .map(([first, given]) => [...path.split(' '), ...first, ...given.flat(), ...last]);
  }),
);

holds('any command line is carried out, or refused as bad input', 200, commandLine, async (words) => {
  try {
    await lull(...words);
  } catch (error) {
    if (!isRefusal(error) && !(error instanceof CommanderError)) throw error;
    expectNoCrash(error.message);
  }
});
