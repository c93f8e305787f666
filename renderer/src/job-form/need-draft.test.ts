import { expect, test } from 'vitest';
import { needDraftOf, readNeed } from './need-draft.ts';

test.each(['ac', 'online', 'online:nas.local:445', 'online:[::1]:22', 'path:/mnt/a:b', 'check:test -e a:b'])(
  'the need %s is unchanged by a round trip through the form',
  (need) => expect(readNeed(needDraftOf(need))).toBe(need),
);

test.each(['', 'nas.local', 'nas.local:0', 'nas.local:65536', ':445'])('the host "%s" is refused', (value) =>
  expect(() => readNeed({ usage: 'online:HOST:PORT', argument: value })).toThrow('Give a host and a port'),
);
