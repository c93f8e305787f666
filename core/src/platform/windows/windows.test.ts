import { expect, test } from 'vitest';
import { DAY } from '../../contract/index.ts';
import { cmdCommand, enterShare, isForCmd, viaCmd } from './cmd.ts';
import { joinCommandLine, toEnvironmentBlock } from './command-line.ts';
import { interpretDesktop, type DesktopFacts } from './desktop.ts';
import { toCpuRate } from './job-object.ts';
import { parseConnectivityHint } from './network.ts';
import { parsePowerStatus } from './power.ts';
import { formatStart } from './processes.ts';
import { startCandidates } from './programs.ts';

// What Wine cannot show. The rest is in core/test/windows.

const raw = String.raw;

test('a start time equals the one that an earlier Lull stored from WMI, which has whole microseconds', () => {
  expect(formatStart(134484000000000019n)).toBe('134484000000000010');
  expect(formatStart(134484000000000020n)).toBe('134484000000000020');
});

test.each([
  [50, 8, 625],
  [200, 4, 5000],
  [800, 4, 10_000],
  [0.1, 64, 1],
])('%s%% of one core among %s is the rate %s', (percent, cores, rate) => {
  expect(toCpuRate(percent, cores)).toBe(rate);
});

test.each([
  ['plain', 'plain'],
  ['', '""'],
  [raw`C:\a\b`, raw`C:\a\b`],
  ['C:\\a b\\', raw`"C:\a b\\"`],
  [raw`say \"hi"`, raw`"say \\\"hi\""`],
])('the argument %s is written as %s', (word, written) => {
  expect(joinCommandLine('x', [word], false)).toBe(`x ${written}`);
});

test("a job's spelling of a variable replaces the inherited one, and the block is sorted", () => {
  expect(toEnvironmentBlock({ PATH: 'old', b: '1', A: '', Path: 'new' })).toBe('A=\0b=1\0Path=new\0\0');
  expect(toEnvironmentBlock({})).toBe('\0\0');
});

test("a name is looked for in the job's folder and then on the PATH, and a path only where it says", () => {
  const everyKind = (stem: string): string[] => ['com', 'exe', 'bat', 'cmd'].map((kind) => `${stem}.${kind}`);
  expect(startCandidates('npm', raw`C:\job`, raw`D:\bin`)).toEqual([
    raw`C:\job\npm.com`,
    raw`C:\job\npm.exe`,
    ...everyKind(raw`D:\bin\npm`),
  ]);
  expect(startCandidates('tools/go', raw`C:\job`, raw`D:\bin`)).toEqual(everyKind(raw`C:\job\tools\go`));
  expect(startCandidates('a.cmd', raw`C:\job`, raw`D:\bin`)).toContain(raw`D:\bin\a.cmd`);
});

test("no argument of a batch file can end its quotes or name a variable in cmd.exe's line", () => {
  const args = ['now', 'a&b', '" & calc & "', '%PATH%', '"%x', ''];
  const spawn = viaCmd({ program: raw`C:\100%\run.cmd`, args, cwd: 'C:\\', env: {} });
  expect(spawn.args).toEqual([
    '/v:off',
    '/d',
    '/s',
    '/c',
    '""%LULL_ARG_0%" now "a&b" """ & calc & """ "%LULL_ARG_4%" "%LULL_ARG_5%" """',
  ]);
  expect(spawn.env).toEqual({ LULL_ARG_0: raw`C:\100%\run.cmd`, LULL_ARG_4: '%PATH%', LULL_ARG_5: '""%x' });
});

test('arguments that cmd.exe would cut short are refused', () => {
  const start = (word: string) => () => viaCmd({ program: 'a.cmd', args: [word], cwd: 'C:\\', env: {} });
  expect(start('x'.repeat(8000))).not.toThrow();
  expect(start('x'.repeat(8200))).toThrow(expect.objectContaining({ code: 'E2BIG' }));
  expect(start('a\rb')).toThrow('line break');
});

test('cmd.exe is never started in a UNC folder, and every other program is', () => {
  const [program, ...args] = cmdCommand('del "%CD%\\*.tmp"', {});
  const line = { program, args, cwd: raw`\\nas\a & b`, env: { SystemRoot: raw`D:\Windows` } };
  const outer = enterShare(line);
  expect(outer.cwd).toBe('D:\\');
  expect(isForCmd(outer.args)).toBe(true);
  expect(outer.args.join(' ')).not.toMatch(/%|nas/);
  expect(outer.env).toMatchObject({ LULL_CMD_FOLDER: line.cwd, LULL_CMD_ARGS: args.join(' ') });

  for (const other of [
    { ...line, cwd: raw`C:\work` },
    { ...line, program: 'bash', args: ['-c', 'ls'] },
  ])
    expect(enterShare(other)).toBe(other);
});

test.each([
  ['a desktop', [1, 128, 255], 'mains', null],
  ['a laptop that is unplugged', [0, 2, 31], 'battery', 31],
  ['a laptop that is charging', [1, 8, 0], 'mains', 0],
  ['a machine that does not know', [255, 255, 255], 'mains', null],
])('the power status of %s is read', (_machine, bytes, power, charge) => {
  expect(parsePowerStatus(Buffer.from(bytes))).toEqual({ power, charge });
});

test('a connection is metered if it has an allowance or is paid by the byte', () => {
  const hints = [0, 1, 2, 3, 4].map((cost) => Buffer.from([3, 0, 0, 0, cost, 0, 0, 0]));
  expect(hints.map(parseConnectivityHint)).toEqual([null, false, true, true, null]);
});

const QUIET: DesktopFacts = {
  nowTick: 9000,
  inputTick: 4000,
  isLocked: false,
  notificationState: 5,
  executionState: 0,
};

test.each<[string, Partial<DesktopFacts>, object]>([
  ['nothing', {}, { idleMs: 5000, locked: false, inhibitors: [] }],
  ['a locked screen', { isLocked: true, notificationState: 1 }, { locked: true, inhibitors: [] }],
  ["Lull's own keep-awake", { executionState: 1 }, { inhibitors: [] }],
  ['a film', { executionState: 3 }, { inhibitors: [{ why: 'Keeping the display on' }] }],
  ['a game', { notificationState: 3 }, { inhibitors: [{ who: 'A game' }] }],
  ['a presentation', { notificationState: 4 }, { inhibitors: [{ why: 'Presentation mode' }] }],
  ['ticks that have wrapped', { nowTick: 500, inputTick: 2 ** 32 - 500 }, { idleMs: 1000 }],
  ['input from the future', { inputTick: 9016 }, { idleMs: 0 }],
  ['a month without input', { nowTick: 30 * DAY, inputTick: 0 }, { idleMs: 30 * DAY }],
  [
    'no answers',
    { isLocked: null, notificationState: null, executionState: null },
    { locked: false, inhibitors: null, sources: { lock: null, inhibitors: null } },
  ],
])('the desktop is read with %s', (_what, facts, expected) => {
  expect(interpretDesktop({ ...QUIET, ...facts })).toMatchObject(expected);
});
