import { expect, test } from 'vitest';
import { parseIdleMs, parseInhibitors, parseLocked, watchDesktop } from './desktop.ts';

const hid = (
  ns: string,
): string => `+-o IOHIDSystem  <class IOHIDSystem, id 0x100000482, registered, matched, active>
    {
      "IOClass" = "IOHIDSystem"
      "HIDIdleTime" = ${ns}
    }
`;

const session = (name: string, isOnScreen: boolean, isLocked: boolean): string =>
  `{"kCGSSessionOnConsoleKey"=${isOnScreen ? 'Yes' : 'No'},"kCGSSessionUserNameKey"="${name}"${isLocked ? ',"CGSSessionScreenIsLocked"=Yes' : ''}}`;

const root = (...sessions: string[]): string => `+-o Root  <class IORegistryEntry, id 0x100000100, retain 28>
    {
      "IOConsoleUsers" = (${sessions.join(',')})
      "IORegistryPlanes" = {"IOService"="IOService"}
    }
`;

// As show_assertions prints them, in pmset's source.
const assertions = (...lines: string[]): string => `2027-03-01 09:00:00 +0000 
Assertion status system-wide:
   PreventUserIdleDisplaySleep    1
   PreventUserIdleSystemSleep     1
Listed by owning process:
${lines.map((line) => `   pid ${line}\n\tDetails: caffeinate asserting forever\n`).join('')}No kernel assertions.
`;
const FILM =
  '700(IINA (beta)): [0x0000a1b200059c01] 00:12:03 PreventUserIdleDisplaySleep named: "Playing "Up""  ';

test('idle time is read in nanoseconds, and of two the shorter counts', () => {
  expect(parseIdleMs(hid('61500999999'))).toBe(61_500);
  expect(parseIdleMs(hid('61500999999') + hid('2000000'))).toBe(2);
  expect(parseIdleMs('')).toBeNull();
});

test('the screen is locked only if the session on it is', () => {
  expect(parseLocked(root(session('ada', true, true)))).toBe(true);
  expect(parseLocked(root(session('ada', true, false)))).toBe(false);
  expect(parseLocked(root(session('ada', false, true), session('bo', true, false)))).toBe(false);
  expect(parseLocked(root())).toBe(false);
  expect(parseLocked('')).toBeNull();
});

test('only a live assertion that keeps the display on is an inhibitor', () => {
  const output = assertions(
    FILM,
    '701(Google Chrome): [0x0000a1b200059c02] NoDisplaySleepAssertion named: "Video Wake Lock"  ',
    '702(caffeinate): [0x0000a1b200019c03] 01:00:00 PreventUserIdleSystemSleep named: "caffeinate command-line tool"  ',
    '703(Lull): [0x0000a1b200019c04] 01:00:00 NoIdleSleepAssertion named: "Electron"  ',
    '704(powerd): [0x0000a1b200109c05] 00:00:09 InternalPreventDisplaySleep named: "com.apple.powermanagement.delayDisplayOff"  ',
    '705(zoom.us): [0x0000a1b200059c06] 00:30:00 NoDisplaySleepAssertion named: "Meeting" (timed out) ',
    '706(TV): [0x0000a1b200059c07] 00:30:00 PreventUserIdleDisplaySleep named: "Playback"  (Suspended)',
  );
  expect(parseInhibitors(output)).toEqual([
    { who: 'IINA (beta)', why: 'Playing "Up"' },
    { who: 'Google Chrome', why: 'Video Wake Lock' },
  ]);
  expect(parseInhibitors(assertions())).toEqual([]);
  expect(parseInhibitors('')).toBeNull();
});

function createMac() {
  const outputs: Record<string, string | null> = {
    IOHIDSystem: hid('600000000000'),
    Root: root(session('ada', true, true)),
    assertions: assertions(),
  };
  const time = { now: 0 };
  const read = async (_program: string, args: string[]): Promise<string> =>
    outputs[args.find((word) => word in outputs) ?? ''] ?? Promise.reject(new Error('It timed out'));
  return { outputs, time, watch: watchDesktop(read, () => time.now) };
}

test('input has the lock read again at once, and a film is seen within two seconds', async () => {
  const { outputs, time, watch } = createMac();
  expect(await watch.read()).toMatchObject({ type: 'read', idleMs: 600_000, locked: true, inhibitors: [] });

  Object.assign(outputs, { IOHIDSystem: hid('50000000'), Root: root(session('ada', true, false)) });
  time.now = 200;
  expect(await watch.read()).toMatchObject({ idleMs: 50, locked: false });

  outputs.assertions = assertions(FILM);
  time.now = 2199;
  expect(await watch.read()).toMatchObject({ inhibitors: [] });
  time.now = 2200;
  expect(await watch.read()).toMatchObject({ inhibitors: [{ who: 'IINA (beta)' }] });
});

test.each([
  ['IOHIDSystem', { type: 'unreadable', sources: { input: null, lock: 'IOKit' } }],
  ['assertions', { type: 'unreadable', sources: { input: 'IOKit', inhibitors: null } }],
  ['Root', { type: 'read', locked: false, sources: { lock: null } }],
])('a failure to read %s never counts as being away', async (failing, sample) => {
  const { outputs, watch } = createMac();
  outputs[failing] = null;
  expect(await watch.read()).toMatchObject(sample);
});
