import { expect, test } from 'vitest';
import { displayOf, IdleClock } from './idle-clock.ts';

const UNKNOWN = { source: 'unknown', idleMs: 0, locked: false };

test.each([
  [undefined, '', 'other'],
  ['x11', 'x11', 'other'],
  ['wayland', '', 'wayland'],
  ['tty', 'wayland', 'wayland'],
  ['wayland', 'x11', 'xwayland'],
])('a session of type %s with the platform "%s" is %s', (XDG_SESSION_TYPE, platform, display) => {
  expect(displayOf({ XDG_SESSION_TYPE }, platform)).toBe(display);
});

test('the idle time is used unless Electron reports it as unknown', () => {
  const clock = new IdleClock('other');
  expect(clock.read({ state: 'active', seconds: 0 })).toEqual({ source: 'input', idleMs: 0, locked: false });
  expect(clock.read({ state: 'idle', seconds: 3 })).toEqual({ source: 'input', idleMs: 3000, locked: false });
  expect(clock.read({ state: 'unknown', seconds: 3 })).toEqual(UNKNOWN);
});

test('on Wayland the idle time is unknown until it has been above zero', () => {
  const clock = new IdleClock('wayland');
  expect(clock.read({ state: 'active', seconds: 0 })).toEqual(UNKNOWN);
  expect(clock.read({ state: 'idle', seconds: 1 })).toMatchObject({ source: 'input', idleMs: 1000 });
  expect(clock.read({ state: 'active', seconds: 0 })).toMatchObject({ source: 'input', idleMs: 0 });
});

test('under XWayland only a locked screen counts as idle', () => {
  const clock = new IdleClock('xwayland');
  expect(clock.read({ state: 'idle', seconds: 600 })).toEqual(UNKNOWN);
  expect(clock.read({ state: 'locked', seconds: 600 })).toEqual({ source: 'input', idleMs: 0, locked: true });
});
