import { expect, test } from 'vitest';
import { startHosted } from '../../../test/hosted.ts';
import type { JobSpec } from '../../contract/index.ts';
import { hiddenFailures } from './hidden-failures.ts';
import { OPTION_WORDS } from './option-words.ts';
import { bashSyntax } from './shell-syntax.ts';
import { unusedOptions } from './unused-options.ts';

const warningsOf = (spec: JobSpec): string[] =>
  [hiddenFailures, unusedOptions, bashSyntax].flatMap((check) => check(spec, OPTION_WORDS.flag));
const saying = (texts: string[]): unknown[] => texts.map((text) => expect.stringContaining(text));

test.each<[JobSpec, string[]]>([
  [{ command: 'dump | gzip > x' }, ['add --pipefail']],
  [{ command: 'cp a b\necho saved\n' }, ['add --errexit']],
  [{ command: 'dump | gzip > x; rm old', pipefail: true }, ['add --errexit']],
  [{ command: ['sh', '-c', 'dump | gzip'] }, ['bash -o pipefail -c']],
  [{ command: ['echo', 'a'], pipefail: true }, ['--pipefail has no effect']],
  [{ command: 'cp a b && gzip b\necho saved', errexit: true }, ['A failure before &&']],
  [{ command: '[ -e a ] && cp a b\ncp a c &&\n  gzip c', errexit: true }, []],
  [{ command: 'dump | gzip', pipefail: false }, []],
  [{ command: 'set -eo pipefail\ndump | gzip\nrm old', shell: 'bash' }, []],
  [{ command: 'a || b' }, []],
  [{ command: 'grep "a|b" file # | not a pipe' }, []],
  [{ command: 'a &&\n  b \\\n  --flag\n' }, []],
  [{ command: '# one command\ncat <<E\na | b\nc\nE' }, []],
  [{ command: 'case $1 in a|b) c;; esac' }, []],
  [{ command: 'a | b', shell: 'fish' }, []],
  [{ command: 'flaky', backoffMs: 1000 }, ['--backoff has no effect, since the job has one attempt']],
  [{ command: 'flaky', backoffMs: 1000, attempts: 2 }, []],
  [{ http: { url: 'https://example.com' }, backoffMs: 1000 }, []],
  [{ http: { url: 'https://example.com', method: 'POST' }, backoffMs: 1000 }, ['add --attempts 3']],
])('%j is warned of %j', (spec, texts) => {
  expect(warningsOf(spec)).toEqual(saying(texts));
});

test.each([
  ['./backup.sh &>backup.log', ['&> starts the command in the background']],
  ['[[ -e a ]] && b', ['[[ is an unknown command']],
  ['source env.sh && b', ['source is an unknown command']],
  ['cp a.{txt,bak}', ['{txt,bak} is not expanded']],
  ['sleep $RANDOM', ['$RANDOM is empty']],
  ['echo "&> [[ source" >log 2>&1', []],
  ['find . -exec rm {} +', []],
])('in dash, %j is warned of %j, and in bash of nothing', (command, texts) => {
  expect(warningsOf({ command, shell: 'dash' })).toEqual(saying(texts));
  expect(warningsOf({ command, shell: 'bash' })).toEqual([]);
});

test('a line is checked at its lines, and saving warns of the same', async () => {
  const { call } = await startHosted();
  const text = 'cd /tmp\nsource env.sh\necho "done';
  expect(await call('shell.check', { text, shell: 'dash' })).toEqual({
    shell: 'dash',
    problems: [{ line: 3, message: 'The quote " is never closed.' }],
    warnings: [{ line: 2, message: 'In dash, source is an unknown command. It needs bash.' }],
  });
  expect(await call('shell.check', { text, shell: 'fish' })).toEqual({
    shell: 'fish',
    problems: [],
    warnings: [],
  });
  const job = { command: text, shell: 'dash', errexit: true };
  expect((await call('jobs.check', { job })).warnings).toEqual(
    saying(['refuse line 3 of the command', 'add --shell bash']),
  );
  expect((await call('jobs.check', { job, shellSyntax: false })).warnings).toEqual([]);
});

test("an env file's references are named at saving, and never their values", async () => {
  const { call, sandbox } = await startHosted();
  const text = `REPO="\${HOME}/hunter2"\nCACHE=~/c\nMEANT='$x'\nESCAPED="\\$x"\nPRICE=5$\n`;
  const job = { command: 'true', cwd: sandbox.work, envFile: sandbox.write('.env', text) };
  const { warnings } = await call('schedules.add', { name: 'backup', cron: '@yearly', job });
  expect(warnings).toEqual(saying(['stays as it is in REPO, CACHE. ']));
  expect(warnings.join()).not.toContain('hunter2');
});
