import { loadKoffi } from '../base/koffi.ts';

// NSActivityUserInitiatedAllowingIdleSystemSleep, of NSProcessInfo.h.
const USER_INITIATED_ALLOWING_IDLE_SLEEP = 0x00ff_ffff & ~(1 << 20);

/**
 * macOS delays the timers and lowers the priority of an app with no window in sight, which would make schedules late
 * and idle work slow to stop. An activity that never ends prevents that, and still lets the machine sleep.
 */
export function preventAppNap(): void {
  const objc = loadKoffi().load('/usr/lib/libobjc.A.dylib');
  const classNamed = objc.func('objc_getClass', 'void *', ['str']);
  const selector = objc.func('sel_registerName', 'void *', ['str']);
  // On Apple silicon objc_msgSend must be called with each method's own signature.
  const send = (target: unknown, name: string, types: string[] = [], ...args: unknown[]): unknown =>
    objc.func('objc_msgSend', 'void *', ['void *', 'void *', ...types])(target, selector(name), ...args);

  const reason = send(classNamed('NSString'), 'stringWithUTF8String:', ['str'], 'Lull runs scheduled work');
  const activity = send(
    send(classNamed('NSProcessInfo'), 'processInfo'),
    'beginActivityWithOptions:reason:',
    ['uint64_t', 'void *'],
    USER_INITIATED_ALLOWING_IDLE_SLEEP,
    reason,
  );
  // The activity ends when its object is freed.
  send(activity, 'retain');
}
