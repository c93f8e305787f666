import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { awkward, holds } from '../../../test/properties.ts';
import { readService } from '../base/service-manager.ts';
import { launchd } from './launchd.ts';

holds(
  "a service's file records what it starts",
  200,
  fc.record({ command: fc.array(awkward), home: awkward }),
  (service) => {
    expect(readService(launchd.render(service))).toEqual(service);
  },
);

test('the agent is not throttled, and what it prints goes to a log', () => {
  vi.stubEnv('HOME', '/Users/a&b');
  const plist = launchd.render({ command: ['/bin/lull', 'serve'], home: '/data' });
  expect(plist).toContain('<key>ProcessType</key><string>Interactive</string>');
  for (const key of ['StandardOutPath', 'StandardErrorPath'])
    expect(plist).toContain(`<key>${key}</key><string>/Users/a&#38;b/Library/Logs/lull.log</string>`);
});
