import { expect, test } from 'vitest';
import { describeLoginRefusal, describeNotificationRefusal } from './refusals.ts';

test.each([
  ['enabled', true, null],
  ['not-registered', false, null],
  ['not-found', false, null],
  ['requires-approval', false, expect.stringContaining('until you allow it')],
  ['requires-approval', true, expect.stringContaining('until you allow it')],
  ['not-registered', true, expect.stringContaining('refused')],
  ['not-found', true, expect.stringContaining('refused')],
])('a login item that is %s, just asked for: %s', (status, wasJustAsked, refusal) => {
  expect(describeLoginRefusal(status, wasJustAsked)).toEqual(refusal);
});

test("a refused notification gives the system's words, and its setting", () => {
  expect(describeNotificationRefusal('Notifications are not allowed for this application', 'darwin')).toMatch(
    /notification: Notifications are not allowed for this application\. Allow them in System Settings/,
  );
  expect(describeNotificationRefusal('', 'linux')).toBe('The system did not show the latest notification.');
  expect(describeNotificationRefusal('x'.repeat(5000), 'win32').length).toBeLessThan(1000);
});
