import { expect, test } from 'vitest';
import { ERROR_HINT, statesError } from './error-lines.ts';

test.each([
  'rsync: [sender] link_stat "/home/ada/gone-dir" failed: No such file or directory (2)',
  'rsync error: error in socket IO (code 10) at clientserver.c(139) [sender=3.5.0]',
  'tar: missing: Cannot stat: No such file or directory',
  'tar: src/logs/error.log: Cannot open: Permission denied',
  'Fatal: unable to open config file: stat norepo/config: no such file or directory',
  '/bin/sh: 1: restik: not found',
  'src/a.c:3:1:error: expected a name',
  'cat: a.txt: Input/output error',
  'I/O error on a.txt',
  'Copying src/a.txt...failed',
  'Upload failed.',
  'Connecting to 10.0.0.0 failed',
  'TypeError: x is not a function',
  'java.io.IOException',
  'zlib.error: incomplete stream',
  '[ERROR] no space',
  '{"level":"error","path":"/a/b.txt"}',
  '3 failed, 0 errors',
  'error: 0x80070005',
])('"%s" states an error', (line) => {
  expect(statesError(line)).toBe(true);
  expect(line.search(ERROR_HINT)).not.toBe(-1);
});

test.each([
  'src/logs/error.log',
  'error.log',
  'src/error',
  'src/failed/',
  'failed-jobs',
  'src/TypeError.js',
  'src/IOException',
  'src/My error report.txt',
  'src/not found/',
  String.raw`C:\logs\fatal error.txt`,
  'deleting logs/error.log',
  "'src/an error.txt' -> 'copy/an error.txt'",
  'new       /src/logs/error.log, saved in 0.001s (0 B added)',
  'tar: src/logs/error.log: file changed as we read it',
  '0 errors',
  '0 Error(s)',
  'no errors were found',
  'Finished without error',
  'ok=3 failed=0',
  '{"error": null}',
  'rsync error: some files/attrs were not transferred (see previous errors) (code 23) at main.c(1394) [sender=3.5.0]',
  'tar: Exiting with failure status due to previous errors',
  'tar: Error exit delayed from previous errors.',
  'tar: Error is not recoverable: exiting now',
  '    at onError (node:internal/main:8:1)',
])('"%s" states none', (line) => {
  expect(statesError(line)).toBe(false);
});
