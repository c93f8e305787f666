import { declare, koffi, registerCallback, type Handle } from './win32.ts';

type Message = [window: Handle, message: number, wParam: number, lParam: number];

const GetSystemMetrics = declare<[number]>('user32', 'int GetSystemMetrics(int)');
const CreateWindow = declare<[0, string, string, 0, 0, 0, 0, 0, 0, 0, 0, 0]>(
  'user32',
  'intptr CreateWindowExW(uint32, str16 class, str16 title, uint32 style, int, int, int, int, intptr, intptr, intptr, intptr)',
);
const SetWindowLong = declare<[Handle, number, bigint]>(
  'user32',
  'intptr SetWindowLongPtrW(intptr, int index, void *value)',
);
const DefWindowProc = declare<Message>('user32', 'intptr DefWindowProcW(intptr, uint32, uintptr, intptr)');
const PeekMessage = declare<[Buffer, Handle, 0, 0, number]>(
  'user32',
  'int PeekMessageW(void *message, intptr window, uint32, uint32, uint32 remove)',
);
const DestroyWindow = declare<[Handle]>('user32', 'int DestroyWindow(intptr)');

const SM_SHUTTINGDOWN = 0x2000;
const GWLP_WNDPROC = -4;
const WM_ENDSESSION = 0x16;
const PM_REMOVE = 1;
const MESSAGE_SIZE = 48;
/** Windows waits 5 s for an answer, and a program that sends a message to every window waits for this one too. */
const ANSWER_EVERY_MS = 500;

export function isSessionEnding(): boolean {
  return GetSystemMetrics(SM_SHUTTINGDOWN) !== 0;
}

/**
 * Windows tells a console program such as Node of a shutdown or logout only through a window, so this keeps a hidden
 * one. SIGHUP means that the console was closed, which also ends the process.
 */
export function watchSessionEnd(listener: () => void): () => void {
  const procedure = registerCallback(
    'intptr',
    ['intptr', 'uint32', 'uintptr', 'intptr'],
    (...args: Message) => {
      const [, message, isEnding] = args;
      if (message === WM_ENDSESSION && isEnding) listener();
      return DefWindowProc(...args);
    },
  );
  const window = CreateWindow(0, 'STATIC', `Lull ${process.pid}`, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  SetWindowLong(window, GWLP_WNDPROC, procedure);
  const message = Buffer.alloc(MESSAGE_SIZE);
  // Messages that were sent are delivered during the call.
  const timer = setInterval(() => PeekMessage(message, window, 0, 0, PM_REMOVE), ANSWER_EVERY_MS).unref();
  process.on('SIGHUP', listener);
  return () => {
    process.off('SIGHUP', listener);
    clearInterval(timer);
    DestroyWindow(window);
    koffi().unregister(procedure);
  };
}
