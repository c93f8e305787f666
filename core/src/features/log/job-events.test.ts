import { expect, test } from 'vitest';
import type { FailureCause } from '../../queue/outcome.ts';
import { noticeDelayed } from './job-events.ts';

test('a cause or a detail that is not recognised is left out', () => {
  const unknown = { code: 'secret', detail: 'SIGKILL' } as unknown as FailureCause;
  expect(JSON.stringify(noticeDelayed(1, unknown))).not.toMatch(/secret|SIGKILL/);
  expect(JSON.stringify(noticeDelayed(1, { code: 'no-response', detail: 'http://secret' }))).not.toContain(
    'secret',
  );
});
