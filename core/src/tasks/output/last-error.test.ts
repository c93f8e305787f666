import { expect, test } from 'vitest';
import { cutInto } from '../../../test/properties.ts';
import { createSandbox } from '../../../test/world.ts';
import { describeEnding } from '../../contract/index.ts';
import type { Ending } from '../../queue/outcome.ts';
import { OutputWriter } from './output-writer.ts';
import { RunFiles } from './run-files.ts';
import { tailOf } from './tail.ts';

const FILES = `${Array.from({ length: 1500 }, (_, index) => `src/f${index}.txt\n`).join('')}src/logs/error.log\n`;
const FAILED: Ending = { type: 'retry', exitCode: 2, reason: 'Exit code 2' };

const RSYNC = 'rsync: [sender] link_stat "/home/zoë/gone-dir" failed: No such file or directory (2)';
const RSYNC_END = `
sent 227 bytes  received 95 bytes  644.00 bytes/sec
total size is 0  speedup is 0.00
rsync error: some files/attrs were not transferred (see previous errors) (code 23) at main.c(1394) [sender=3.5.0]
`;
const TAR = 'tar: missing: Cannot stat: No such file or directory';
const RESTIC = 'Fatal: unable to open config file: stat norepo/config: no such file or directory';

function tailAfter(output: string, ending: Ending = FAILED, chunkBytes = 65_536): string {
  const writer = new OutputWriter(new RunFiles(createSandbox().home), 1, ['hunter2']);
  for (const chunk of cutInto(Buffer.from(output), [chunkBytes])) writer.write(chunk);
  return writer.finish(ending).tail;
}

test.each([
  ['rsync', `sending incremental file list\n${RSYNC}\n${FILES}${RSYNC_END}`, RSYNC],
  ['rsync and then tar', `sending incremental file list\n${RSYNC}\n${FILES}${RSYNC_END}${FILES}`, RSYNC],
  ['tar', `${FILES}${TAR}\n${FILES}tar: Exiting with failure status due to previous errors\n`, TAR],
  ['restic', `${RESTIC}\nIs there a repository at the following location?\nnorepo\n${FILES}`, RESTIC],
  ['two errors', `${RESTIC}\n${TAR}\n0 errors\n${FILES}`, TAR],
  [
    'a long progress bar',
    `${'copying 50%\r'.repeat(2000)}\x1b[31mfatal\x1b[0m: full\r\n${FILES}`,
    'fatal: full',
  ],
  ['a long line', `error: ${'x'.repeat(20_000)}\n${FILES}`, `error: ${'x'.repeat(292)}…`],
  ['secrets', `denied: hunter2, hun\x1b[1mter2\n${FILES}`, 'denied: [hidden], [hidden]'],
])(
  'after %s, the tail starts with the cause, however the output was cut into chunks',
  (_what, output, cause) => {
    for (const chunkBytes of [7, 4096, 65_536]) {
      const tail = tailAfter(output, FAILED, chunkBytes);
      expect(tail.split('\n')).toEqual([cause, ...tailOf(output).split('\n').slice(1)]);
      expect(describeEnding({ reason: 'Exit code 2', tail })).toBe(`Exit code 2 · ${cause}`);
    }
  },
);

test('a cause is kept that the cap cuts from the stored output', () => {
  const half = FILES.repeat(350);
  expect(tailAfter(`${half}${TAR}\n${half}`).split('\n')[0]).toBe(TAR);
});

test.each<[string, string, Ending]>([
  ['a success', `${TAR}\n${FILES}`, { type: 'done', exitCode: 0 }],
  ['a warning', `${TAR}\n${FILES}`, { type: 'done', success: 'warning', exitCode: 2 }],
  ['a timeout', `${TAR}\n${FILES}`, { type: 'retry', exitCode: null, reason: 'Timed out after 1h' }],
  ['a failure that states no error', FILES, FAILED],
  ['a failure whose last line, with no line feed, states one', `${TAR}\n${FILES}${RESTIC}`, FAILED],
])('the tail of %s is its last lines', (_what, output, ending) => {
  expect(tailAfter(output, ending)).toBe(tailOf(output));
});
