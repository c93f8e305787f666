import { DAY, type Inhibitor } from '../../contract/index.ts';
import type { DesktopSample, DesktopWatch } from '../base/hardware.ts';
import { listProcesses } from './processes.ts';
import { checked, declare, koffi } from './win32.ts';

const ProcessIdToSessionId = declare<[number, number[]]>(
  'kernel32',
  'int ProcessIdToSessionId(uint32, _Out_ uint32 *)',
);
const GetTickCount = declare<[]>('kernel32', 'uint32 GetTickCount()');
const GetLastInputInfo = declare<[Buffer]>('user32', 'int GetLastInputInfo(void *)');
const QueryNotificationState = declare<[number[]]>(
  'shell32',
  'int SHQueryUserNotificationState(_Out_ int *)',
);
const CallNtPowerInformation = declare<[number, null, 0, number[], 4]>(
  'powrprof',
  'int CallNtPowerInformation(int level, void *, uint32, _Out_ uint32 *answer, uint32 size)',
);
const QuerySession = declare<[0, number, number, Buffer, number[]]>(
  'wtsapi32',
  'int WTSQuerySessionInformationW(intptr server, uint32 session, int class, void *answer, _Out_ uint32 *size)',
);
const FreeAnswer = declare<[bigint]>('wtsapi32', 'void WTSFreeMemory(void *)');

const SERVICES_SESSION = 0;
const SESSION_INFO_EX = { class: 25, flags: 16 };
const SESSION_LOCKED = 0;
const SYSTEM_EXECUTION_STATE = 16;
const ES_DISPLAY_REQUIRED = 0x2;
const LAST_INPUT = { size: 8, tick: 4 };

/** By QUERY_USER_NOTIFICATION_STATE. Windows does not say which program it is. */
const BUSY_STATES: Record<number, Inhibitor> = {
  2: { who: 'A program', why: 'Running full screen' },
  3: { who: 'A game', why: 'Running full screen' },
  4: { who: 'Windows', why: 'Presentation mode' },
};

/** What Windows answered. A reading that it did not give is null. */
export interface DesktopFacts {
  nowTick: number;
  inputTick: number;
  isLocked: boolean | null;
  notificationState: number | null;
  executionState: number | null;
}

export function interpretDesktop(facts: DesktopFacts): DesktopSample {
  const { nowTick, inputTick, isLocked, notificationState, executionState } = facts;
  const busy = BUSY_STATES[notificationState ?? 0];
  // Lull's own keep-awake asks only for the system, so it is not counted.
  const wantsDisplay = ((executionState ?? 0) & ES_DISPLAY_REQUIRED) !== 0;
  const inhibitors = [busy, wantsDisplay && { who: 'A program', why: 'Keeping the display on' }];
  const readers = [
    notificationState !== null && 'the Windows shell',
    executionState !== null && 'power requests',
  ];
  const source = readers.filter(Boolean).join(' and ') || null;
  // Ticks wrap after 49 days, and injected input can carry a tick that is still to come.
  const sinceInputMs = ((nowTick - inputTick + DAY) >>> 0) - DAY;
  return {
    type: 'read',
    idleMs: Math.max(0, sinceInputMs),
    locked: isLocked ?? false,
    inhibitors: source === null ? null : inhibitors.filter((each) => typeof each === 'object'),
    sources: { input: 'Windows', lock: isLocked === null ? null : 'the Windows session', inhibitors: source },
  };
}

function readLock(session: number): boolean | null {
  const answer = Buffer.alloc(8);
  if (QuerySession(0, session, SESSION_INFO_EX.class, answer, [0]) === 0) return null;
  const info = answer.readBigUInt64LE();
  const flags = koffi().decode(info, SESSION_INFO_EX.flags, 'int32') as number;
  FreeAnswer(info);
  return flags === SESSION_LOCKED;
}

function readNumber(ask: (answer: number[]) => number): number | null {
  const answer: [number] = [0];
  return ask(answer) === 0 ? answer[0] : null;
}

async function read(): Promise<DesktopSample> {
  const session: [number] = [0];
  checked(() => ProcessIdToSessionId(process.pid, session));
  if (session[0] === SERVICES_SESSION) return readFromServices();
  const input = Buffer.alloc(LAST_INPUT.size);
  input.writeUInt32LE(input.length);
  checked(() => GetLastInputInfo(input));
  return interpretDesktop({
    inputTick: input.readUInt32LE(LAST_INPUT.tick),
    nowTick: GetTickCount(),
    isLocked: readLock(session[0]),
    notificationState: readNumber(QueryNotificationState),
    executionState: readNumber((answer) =>
      CallNtPowerInformation(SYSTEM_EXECUTION_STATE, null, 0, answer, 4),
    ),
  });
}

/** A service, or a command over SSH, cannot see the input of someone who is signed in. Explorer shows that one is. */
function readFromServices(): DesktopSample {
  if (!listProcesses().some(({ name }) => name.toLowerCase() === 'explorer.exe'))
    return { type: 'no-session' };
  return {
    type: 'unreadable',
    problem: 'Lull was started outside the desktop session, so Windows does not show it any input.',
    locked: false,
    sources: { input: null, lock: null, inhibitors: null },
  };
}

export function watchDesktop(): DesktopWatch {
  return { read, close: () => {} };
}
