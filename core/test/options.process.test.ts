import { homedir } from 'node:os';
import { Ajv } from 'ajv';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { Details } from '../../renderer/src/features/inspector/details.tsx';
import { draftOf, readSpec } from '../../renderer/src/job-form/spec-draft.ts';
import { editSpec } from '../../renderer/src/job-form/spec-edit.ts';
import type { Installation } from '../src/cli/commands/installation.ts';
import { buildProgram } from '../src/cli/main.ts';
import {
  JOB_OPTION_LIST,
  listOptions,
  optionValuesOf,
  QUEUE_SETTINGS,
  queueDefaults,
  SCHEDULE_SETTINGS,
  type Call,
  type JobDetail,
  type JobOptionField,
  type JobSpec,
} from '../src/contract/index.ts';
import { jsonSchemaOf } from '../src/features/config/json-schemas.ts';
import { startHosted } from './hosted.ts';
import { createSandbox } from './world.ts';

interface Sample {
  /** As typed after `lull add`. */
  flags: string[];
  /** As written in a config or workflow file. */
  keys: Record<string, unknown>;
  /** As the API and a stored spec have it. */
  value: unknown;
  /** As `show` prints it. */
  shown: string;
  /** As a job has it, if that differs from `value`. */
  planned?: unknown;
}

const ADDRESS = 'http://127.0.0.1:1/';

/** Each option of the table needs a sample here. */
const SAMPLES: Record<JobOptionField, Sample> = {
  name: { flags: ['--name', 'Backup'], keys: { name: 'Backup' }, value: 'Backup', shown: 'Backup' },
  queue: { flags: ['--queue', 'idle'], keys: { queue: 'idle' }, value: 'idle', shown: 'idle' },
  priority: { flags: ['--priority', 'low'], keys: { priority: 'low' }, value: 'low', shown: 'low' },
  attempts: { flags: ['--attempts', '731'], keys: { attempts: 731 }, value: 731, shown: '731' },
  backoffMs: { flags: ['--backoff', '90s'], keys: { backoff: '90s' }, value: 90_000, shown: '1m 30s' },
  timeoutMs: { flags: ['--timeout', '90m'], keys: { timeout: '90m' }, value: 5_400_000, shown: '1h 30m' },
  killAfterMs: { flags: ['--kill-after', '70s'], keys: { killAfter: '70s' }, value: 70_000, shown: '1m 10s' },
  memoryBytes: { flags: ['--memory', '2G'], keys: { memory: '2G' }, value: 2 ** 31, shown: '2 GiB' },
  cpuPercent: { flags: ['--cpu', '150%'], keys: { cpu: '150%' }, value: 150, shown: '150% of one core' },
  onCrash: { flags: ['--on-crash', 'fail'], keys: { onCrash: 'fail' }, value: 'fail', shown: 'Fail it' },
  cwd: { flags: ['--cwd', '/srv/site'], keys: { cwd: '/srv/site' }, value: '/srv/site', shown: '/srv/site' },
  env: {
    flags: ['--env', 'ONE=a=b', '--env', 'TWO='],
    keys: { env: { ONE: 'a=b', TWO: '' } },
    value: { ONE: 'a=b', TWO: '' },
    shown: 'TWO',
  },
  envFile: { flags: ['--env-file', '/a.env'], keys: { envFile: '/a.env' }, value: '/a.env', shown: '/a.env' },
  lock: {
    flags: ['--lock', 'photos', '--lock', 'sftp:nas:/my repo'],
    keys: { lock: ['photos', 'sftp:nas:/my repo'] },
    value: ['photos', 'sftp:nas:/my repo'],
    shown: 'sftp:nas:/my repo',
  },
  needs: {
    flags: ['--needs', 'ac', '--needs', 'online:nas:445'],
    keys: { needs: ['ac', 'online:nas:445'] },
    value: ['ac', 'online:nas:445'],
    shown: 'nas:445',
    planned: ['mains power', 'nas:445 to be online'],
  },
  while: {
    flags: ['--while', 'battery:40', '--while', 'no-process:steam'],
    keys: { while: ['battery:40', 'no-process:steam'] },
    value: ['battery:40', 'no-process:steam'],
    shown: 'steam',
    planned: ['mains power or a charge of 40%', '"steam" not to be running'],
  },
  shell: { flags: ['--shell', 'zsh'], keys: { shell: 'zsh' }, value: 'zsh', shown: 'zsh' },
  pipefail: { flags: ['--pipefail'], keys: { pipefail: true }, value: true, shown: 'pipeline fails' },
  errexit: { flags: ['--errexit'], keys: { errexit: true }, value: true, shown: 'first command that fails' },
  stdin: { flags: ['--stdin', ' fed\n'], keys: { stdin: ' fed\n' }, value: ' fed\n', shown: 'fed' },
  before: { flags: ['--before', 'mount a'], keys: { before: 'mount a' }, value: 'mount a', shown: 'mount a' },
  finally: {
    flags: ['--finally', 'umount a'],
    keys: { finally: 'umount a' },
    value: 'umount a',
    shown: 'umount a',
  },
  onSuccess: {
    flags: ['--on-success', 'echo up'],
    keys: { onSuccess: 'echo up' },
    value: 'echo up',
    shown: 'echo up',
  },
  onFailure: {
    flags: ['--on-failure', 'echo down'],
    keys: { onFailure: 'echo down' },
    value: 'echo down',
    shown: 'echo down',
  },
  hookTimeoutMs: {
    flags: ['--hook-timeout', '80s'],
    keys: { hookTimeout: '80s' },
    value: 80_000,
    shown: '1m 20s',
  },
  out: { flags: ['--out', 'a/b.gz'], keys: { out: 'a/b.gz' }, value: 'a/b.gz', shown: 'a/b.gz' },
  okExit: { flags: ['--ok-exit', '1,24'], keys: { okExit: [1, 24] }, value: [1, 24], shown: '1, 24' },
  warnExit: {
    flags: ['--warn-exit', '1', '--warn-exit', '100-103'],
    keys: { warnExit: '1,100-103' },
    value: [1, 100, 101, 102, 103],
    shown: '1, 100-103',
  },
  skipExit: { flags: ['--skip-exit', '175'], keys: { skipExit: 175 }, value: [175], shown: '175' },
  retryExit: {
    flags: ['--retry-exit', '11, 35'],
    keys: { retryExit: ['11', 35] },
    value: [11, 35],
    shown: '11, 35',
  },
  expect: {
    flags: ['--expect', 'fresh:/srv/a b', '--expect', 'no-output:Error: 1,2'],
    keys: { expect: ['fresh:/srv/a b', 'no-output:Error: 1,2'] },
    value: ['fresh:/srv/a b', 'no-output:Error: 1,2'],
    shown: '/srv/a b to be written',
  },
  ping: { flags: ['--ping', '${CHECK}'], keys: { ping: '${CHECK}' }, value: '${CHECK}', shown: '${CHECK}' },
  method: { flags: ['--method', 'PATCH'], keys: { method: 'PATCH' }, value: 'PATCH', shown: 'PATCH' },
  headers: {
    flags: ['--header', 'Accept: a:b', '--header', 'X-Trace: 1'],
    keys: { header: ['Accept: a:b', 'X-Trace: 1'] },
    value: [
      ['Accept', 'a:b'],
      ['X-Trace', '1'],
    ],
    shown: 'X-Trace',
  },
  body: { flags: ['--body', ' sent\n'], keys: { body: ' sent\n' }, value: ' sent\n', shown: 'sent' },
};

/** A host that runs no job, and the CLI, both in this process. */
function open() {
  const sandbox = createSandbox();
  const hosted = startHosted({ serves: false }, sandbox);
  const call: Call = async (method, input) => (await hosted).call(method, input);
  async function lull(...words: string[]): Promise<string> {
    await hosted;
    let printed = '';
    const spies = [
      vi.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((printed += String(text)))),
      vi.spyOn(process.stderr, 'write').mockReturnValue(true),
    ];
    const argv = ['--home', sandbox.home, ...words];
    try {
      await buildProgram(argv, {} as Installation).parseAsync(argv, { from: 'user' });
    } finally {
      for (const spy of spies) spy.mockRestore();
    }
    return printed;
  }
  async function apply(text: string): Promise<void> {
    const { problems } = await call('config.apply', { file: sandbox.path('lull.yaml'), text, adopt: true });
    expect(problems).toEqual([]);
  }
  const schedule = () => call('schedules.get', { name: 's' });
  return { call, lull, apply, schedule, stored: async () => (await schedule()).job ?? {} };
}

const ajv = new Ajv({ strict: false });
const validators = {
  config: ajv.compile(jsonSchemaOf('config')),
  workflow: ajv.compile(jsonSchemaOf('workflow')),
};
const fits = (kind: keyof typeof validators, file: object): boolean => validators[kind](file);

describe.each(JOB_OPTION_LIST)('the job option $key', ({ field, key, actions, target, type }) => {
  const sample = SAMPLES[field];
  if (!sample) throw new Error(`Add a sample of ${field} to SAMPLES.`);
  const { flags, value, planned = value } = sample;
  const isRequest = actions.command !== 'uses';
  const words = [...flags, ...(isRequest ? ['--http', ADDRESS] : ['--', 'true'])];
  const keys = { ...sample.keys, ...(isRequest ? { http: ADDRESS } : { run: 'true' }) };
  const bare: JobSpec = isRequest ? { http: { url: ADDRESS } } : { command: 'true' };
  const spec: JobSpec =
    target === 'request' ? { http: { url: ADDRESS, [field]: value } } : { ...bare, [field]: value };

  const inSpec = (each: JobSpec | undefined): unknown => each && optionValuesOf(each)[field];
  const inJob = (job: JobDetail): unknown =>
    Reflect.get({ ...job, attempts: job.maxAttempts, ...(job.payload as object) }, field);
  const shown = expect.stringContaining(sample.shown.toLowerCase());

  test('reaches a job from its flag and from the API, and both show and the inspector show it', async () => {
    const { call, lull } = open();
    await lull('add', ...words);
    await call('jobs.add', spec);
    const [fromFlag, fromApi] = [await call('jobs.get', { id: 1 }), await call('jobs.get', { id: 2 })];
    expect([inJob(fromFlag), inJob(fromApi)]).toEqual([planned, planned]);
    expect((await lull('show', '1')).toLowerCase()).toEqual(shown);
    // The inspector has the job's name in its heading.
    const details =
      field === 'name' ? fromFlag.name : renderToStaticMarkup(createElement(Details, { job: fromFlag }));
    expect(details.replace(/<[^>]*>/g, ' ').toLowerCase()).toEqual(shown);
  });

  test('is set on a waiting job, kept by another edit and by a copy, and unset', async () => {
    const { call, lull } = open();
    const read = async (id: number) => {
      const { name, kind, queue, priority, maxAttempts, backoffMs, onCrash, payload, needs, lock, ...job } =
        await call('jobs.get', { id });
      return {
        name,
        kind,
        queue,
        priority,
        maxAttempts,
        backoffMs,
        onCrash,
        payload,
        needs,
        lock,
        while: job.while,
      };
    };
    await lull('add', ...words);
    await lull('add', ...words.slice(flags.length));
    const [withIt, without] = [await read(1), await read(2)];
    expect(await lull('edit', '2', ...flags)).toMatch(/^Changed job 2/);
    await lull('copy', '1');
    await lull('edit', '1', '--env', 'OTHER=1', '--timeout', '3s');
    await call('jobs.edit', {
      id: 1,
      changes: { env: null, timeoutMs: null, ...(/^(env|timeoutMs)$/.test(field) && { [field]: value }) },
    });
    expect([await read(1), await read(2), await read(3)]).toEqual([withIt, withIt, withIt]);
    await lull('edit', '1', '--unset', key);
    if (field !== 'cwd') expect(await read(1)).toEqual(without);
    else expect(inJob(await call('jobs.get', { id: 1 }))).toBe(homedir());
  });

  test('is read from a config file that fits the schema, is exported, and is applied again', async () => {
    const [here, there] = [open(), open()];
    const config = { schedules: { s: { cron: '@daily', ...keys } } };
    await here.apply(stringify(config));
    const exported = await here.call('config.export', {});
    await there.apply(exported.text);
    expect([inSpec(await here.stored()), inSpec(await there.stored())]).toEqual([value, value]);
    expect([fits('config', config), fits('config', exported.config)]).toEqual([true, true]);
  });

  test('is read from a workflow step that fits the schema', async () => {
    const { call } = open();
    const workflow = { name: 'w', steps: [keys] };
    await call('workflows.start', { text: stringify(workflow) });
    // A step's job is named after its workflow too.
    expect(inJob(await call('jobs.get', { id: 1 }))).toEqual(field === 'name' ? 'w: Backup' : planned);
    expect(fits('workflow', workflow)).toBe(true);
  });

  test('is set on a schedule, shown, kept by another edit, and unset', async () => {
    const { lull, stored } = open();
    await lull('schedule', 'add', 's', '@daily', ...words);
    expect((await lull('schedule', 'show', 's')).toLowerCase()).toEqual(shown);
    const flag = flags[0] ?? '';
    const unsetters = [
      ['--unset', flag.slice(2)],
      ['--unset', key],
      ...(type.unsetBy === 'nothing' || type.shape === 'switch' ? [] : [[flag, 'none']]),
    ];
    const other = field === 'name' ? ['--priority', 'high'] : ['--name', 'Other'];
    for (const unsetter of unsetters) {
      await lull('schedule', 'edit', 's', ...other);
      expect(inSpec(await stored())).toEqual(value);
      await lull('schedule', 'edit', 's', ...unsetter);
      await lull('schedule', 'edit', 's', ...other);
      expect(inSpec(await stored())).toEqual(
        unsetter[1] === 'none' && type.shape === 'list' ? [] : undefined,
      );
      await lull('schedule', 'edit', 's', ...flags);
    }
  });

  test("is kept by the console's draft, and can be set and cleared there", () => {
    const [filled, blank] = [readSpec(draftOf(spec)), readSpec(draftOf(bare))];
    expect([inSpec(filled.spec), filled.errors]).toEqual([value, {}]);
    expect(editSpec(spec, filled.spec)).toBeUndefined();
    expect(inSpec(editSpec(bare, filled.spec))).toEqual(value);
    // The queue and the priority are chosen from lists, so clearing them is choosing the default.
    const cleared = { queue: 'default', priority: 'normal' }[field as string];
    expect(editSpec(spec, blank.spec)).toEqual({ ...bare, [field]: cleared });
  });
});

const WORKFLOW = { workflow: { text: 'steps: [run: "true"]' } };

test.each<[JobSpec, JobOptionField[]]>([
  [{ http: { url: ADDRESS } }, ['shell', 'stdin']],
  [{ batch: 'b' }, ['shell', 'stdin', 'env', 'envFile', 'timeoutMs']],
  [WORKFLOW, ['shell', 'stdin', 'onCrash']],
])('%j accepts and drops %j', async (action, fields) => {
  const { call } = open();
  await call('batches.start', { name: 'b', folder: createSandbox().work, job: { command: 'true' } });
  const options = Object.fromEntries(fields.map((field) => [field, SAMPLES[field].value]));
  const read = async (spec: JobSpec) => call('jobs.get', { id: (await call('jobs.add', spec)).id });
  const { payload, onCrash } = await read(action);
  expect(await read({ ...action, ...options })).toEqual(expect.objectContaining({ payload, onCrash }));
});

test.each(['attempts', 'backoffMs', 'timeoutMs', 'env', 'envFile'] as const)(
  'a workflow as a whole refuses %s',
  async (field) => {
    await expect(open().call('jobs.add', { ...WORKFLOW, [field]: SAMPLES[field].value })).rejects.toThrow(
      `A workflow as a whole has no ${field.replace(/Ms$/, '')}.`,
    );
  },
);

test('none stays a value where it is a valid one', async () => {
  const { lull, stored } = open();
  await lull('schedule', 'add', 's', '@daily', '--needs', 'none', '--jitter', 'none', '--', 'true');
  vi.stubEnv('none', 'set');
  onTestFinished(() => void vi.unstubAllEnvs());
  await lull(
    'schedule',
    'edit',
    's',
    ...['--name', '--shell', '--stdin', '--env'].flatMap((flag) => [flag, 'none']),
  );
  expect(await stored()).toMatchObject({ name: 'none', shell: 'none', stdin: 'none', env: { none: 'set' } });
});

test('none gives the default in a new job and in a file too', async () => {
  const { call, lull, apply, stored } = open();
  await lull('add', '--timeout', 'none', '--attempts', 'none', '--', 'true');
  const { payload, maxAttempts } = await call('jobs.get', { id: 1 });
  expect([Reflect.get(payload as object, 'timeoutMs'), maxAttempts]).toEqual([undefined, 1]);

  const config = (timeout: string, needs: string, concurrency: string) =>
    stringify({
      queues: { default: { concurrency } },
      schedules: { s: { cron: '@daily', run: 'true', timeout, needs } },
    });
  await apply(config('1h', 'ac', '9'));
  await apply(config('none', 'none', 'none'));
  expect(Object.keys(await stored()).sort()).toEqual(['command', 'cwd']);
  expect((await call('queues.list', {}))[0]?.concurrency).toBe(4);
});

test.each([
  [
    'schedule edit s --timeout 1h --unset timeout',
    '--timeout is both given and unset.',
    'Leave one of the two out.',
  ],
  [
    'schedule edit s --unset timeout jitter',
    '--unset takes one option.',
    'Repeat it for each: --unset jitter',
  ],
  [
    'schedule edit s --unset TOKEN',
    'There is no option "TOKEN" to unset.',
    expect.stringContaining('one variable'),
  ],
  [
    'queue set idel --unset concurrency',
    'There is no queue named "idel".',
    expect.stringContaining('Did you mean "idle"?'),
  ],
])('%s is refused, and changes nothing', async (line, message, hint) => {
  const { call, lull } = open();
  await lull('schedule', 'add', 's', '@daily', '--timeout', '1m', '--', 'true');
  const before = await call('config.export', {});
  await expect(lull(...line.split(' '))).rejects.toMatchObject({ message, hint });
  expect(await call('config.export', {})).toEqual(before);
});

test('--unset suggests the nearest name, and replaces the variables when --env is given too', async () => {
  const { lull, stored } = open();
  await lull('schedule', 'add', 's', '@daily', '--env', 'A=1', '--', 'true');
  await expect(lull('schedule', 'edit', 's', '--unset', 'timeot')).rejects.toMatchObject({
    code: 'invalid',
    hint: 'Did you mean "timeout"?',
  });
  await lull('schedule', 'edit', 's', '--unset', 'env', '--env', 'B=2');
  expect((await stored()).env).toEqual({ B: '2' });
});

test('a new action drops the options that only the old one used, and keeps the rest', async () => {
  const { lull, stored } = open();
  await lull('schedule', 'add', 's', '@daily', '--cwd', '/', '--stdin', 'x', '--timeout', '1s', '--', 'true');
  await expect(lull('schedule', 'edit', 's', '--http', ADDRESS, '--stdin', 'y')).rejects.toThrow(
    '--stdin belongs to a command',
  );
  await lull('schedule', 'edit', 's', '--http', ADDRESS, '--body', 'b');
  expect(await stored()).toEqual({ http: { url: ADDRESS, body: 'b' }, cwd: '/', timeoutMs: 1000 });
  await lull('schedule', 'edit', 's', '--', 'false');
  expect(await stored()).toEqual({ command: 'false', cwd: '/', timeoutMs: 1000, path: process.env.PATH });
});

/** The text after each setting's flag, and the value that it gives. */
const SETTINGS: Record<keyof typeof SCHEDULE_SETTINGS | keyof typeof QUEUE_SETTINGS, [string, unknown]> = {
  or: ['@reboot', ['@reboot']],
  minGapMs: ['20h', 72_000_000],
  retryAfterMs: ['10m', 600_000],
  tz: ['Asia/Tokyo', 'Asia/Tokyo'],
  catchUp: ['all', 'all'],
  windowMs: ['1h', 3_600_000],
  catchUpMax: ['3', 3],
  overlap: ['skip', 'skip'],
  jitterMs: ['1m', 60_000],
  alertAfterMs: ['1d', 86_400_000],
  alertFailures: ['3', 3],
  when: ['manual', 'manual'],
  concurrency: ['7', 7],
  rate: ['100/1h', '100/1h'],
  hours: ['Mon-Fri 19:00-07:00', ['Mon-Fri 19:00-07:00']],
  idleAfterMs: ['1s', 1000],
  ignoreInhibitors: ['', true],
  onReturn: ['finish', 'finish'],
  maxWaitMs: ['2s', 2000],
  onAc: ['', true],
  keepAwake: ['', true],
  remote: ['redis://127.0.0.1:1', 'redis://127.0.0.1:1'],
  ahead: ['9', 9],
};

test.each(listOptions(SCHEDULE_SETTINGS))(
  'the schedule setting $key is set, exported, applied and unset',
  async ({ field, key, flag }) => {
    const [[text, value], name] = [SETTINGS[field], flag.replace(/ .*/, '')];
    const [here, there] = [open(), open()];
    await here.lull('schedule', 'add', 's', '@daily', name, text, '--', 'true');
    await there.apply((await here.call('config.export', {})).text);
    for (const { schedule } of [here, there]) expect((await schedule()).settings[field]).toEqual(value);
    await here.lull('schedule', 'edit', 's', '--unset', key);
    await there.lull('schedule', 'edit', 's', name, 'none');
    for (const { schedule } of [here, there]) expect((await schedule()).settings[field] ?? null).toBeNull();
  },
);

test.each(listOptions(QUEUE_SETTINGS))(
  'the queue setting $key is set, exported, applied and unset',
  async ({ field, key, flag }) => {
    const [[text, value], name] = [SETTINGS[field], flag.replace(/ .*/, '')];
    const [here, there] = [open(), open()];
    const read = async ({ call }: typeof here) =>
      (await call('queues.list', {})).find((queue) => queue.name === 'default')?.[field];
    const original = await read(here);
    await here.lull('queue', 'set', 'default', name, ...(text ? [text] : []));
    await there.apply((await here.call('config.export', {})).text);
    expect([await read(here), await read(there)]).toEqual([value, value]);
    await here.lull('queue', 'set', 'default', '--unset', key);
    await there.lull('queue', 'set', 'default', ...(text ? [name, 'none'] : [name.replace('--', '--no-')]));
    expect([await read(here), await read(there)]).toEqual([original, original]);
  },
);

test.each(['default', 'idle', 'new'])("the defaults of the queue %s are the catalog's", async (name) => {
  expect(await open().call('queues.set', { name })).toMatchObject(queueDefaults(name));
});
