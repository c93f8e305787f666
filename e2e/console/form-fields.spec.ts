// Each form's own reading of a stored thing and of its draft, against the real engine. No window is needed.
import {
  batchSpec,
  HOUR,
  JOB_OPTION_LIST,
  MINUTE,
  patchSpec,
  QUEUE_DEFAULTS,
  QUEUE_SETTINGS,
  type BatchSpec,
  type JobOptionField,
  type JobSpec,
  type QueueSettings,
  type ScheduleSettings,
} from '../../core/src/contract/index.ts';
import { batchDraftOf, readBatch } from '../../renderer/src/features/batches/batch-draft.ts';
import { queueDraftOf, readRules } from '../../renderer/src/features/queues/queue-draft.ts';
import { planEdit } from '../../renderer/src/features/queues/queue-edit.ts';
import { readEdit, scheduleDraftOf } from '../../renderer/src/features/schedules/schedule-draft.ts';
import { jobDraftOf, readJobEdit, type StoredJob } from '../../renderer/src/job-form/job-edit.ts';
import { expect, test as base } from '../support/app.ts';
import { beginHistory, type History } from '../support/history.ts';

const test = base.extend<{ call: History['call'] }>({
  call: async ({ sandbox }, provide) => {
    const engine = beginHistory(sandbox, 0);
    await engine.call('queues.set', { name: 'other' });
    await provide(engine.call);
    await engine.stop();
  },
});

type Pairs<Field extends string> = Record<Field, [unknown, unknown]>;

/** A new option does not compile until it has two values here. */
const JOB_VALUES: Pairs<JobOptionField> = {
  name: ['One', 'Two'],
  queue: ['idle', 'other'],
  priority: ['low', 'high'],
  attempts: [4, 7],
  backoffMs: [90_001, HOUR],
  timeoutMs: [5_415_001, 2 * HOUR],
  memoryBytes: [2 ** 31, 123_456_789],
  cpuPercent: [50, 150],
  killAfterMs: [70_000, 1500],
  onCrash: ['fail', 'fail'],
  cwd: ['/usr', '/etc'],
  env: [{ ONE: 'a=b', EMPTY: '' }, { TWO: ' padded ' }],
  envFile: ['/srv/a.env', '/srv/b.env'],
  needs: [['ac'], ['online:nas:445', 'path:/srv/a b']],
  while: [['battery:40'], ['no-process:steam']],
  lock: [['photos'], ['disk', 'sftp:nas:/my repo']],
  shell: ['bash', '/bin/bash'],
  pipefail: [true, false],
  errexit: [false, true],
  stdin: [' fed\n', 'two\n\nlines'],
  out: ['/srv/a/{name}', '/srv/b/{stem}.gz'],
  okExit: [[1, 24], [2]],
  warnExit: [[3], [100, 101, 102]],
  skipExit: [[175], [176]],
  retryExit: [[11, 35], [12]],
  expect: [['no-output:Error: 1,2'], ['fresh:/srv/a b', 'output:done']],
  before: ['mount a', 'mount b'],
  finally: ['umount a', 'umount b'],
  onSuccess: ['echo up', 'echo good'],
  onFailure: ['echo down', 'echo bad'],
  hookTimeoutMs: [80_000, 5 * MINUTE],
  ping: ['${CHECK}', '${OTHER}'],
  method: ['PATCH', 'PUT'],
  headers: [[['Accept', 'a:b']], [['X-Trace', '1']]],
  body: [' sent\n', '{"a": 1}'],
};

const SCHEDULE_VALUES: Pairs<keyof ScheduleSettings> = {
  or: [['@on wake'], ['30 9 * * 1', '@every 6h since success']],
  minGapMs: [20 * HOUR, 90_000],
  retryAfterMs: [undefined, 10 * MINUTE],
  tz: ['Asia/Tokyo', 'America/St_Johns'],
  catchUp: ['all', 'skip'],
  windowMs: [3 * HOUR, 5_415_000],
  catchUpMax: [3, 9],
  overlap: ['replace', 'allow'],
  jitterMs: [30_000, 5 * MINUTE],
  alertAfterMs: [48 * HOUR, 100 * HOUR],
  alertFailures: [2, 5],
};

/** The first value of each, or the second. */
function pick<Value>(pairs: Partial<Pairs<string>>, which: 0 | 1): Value {
  const entries = Object.entries(pairs).map(([field, values]) => [field, values?.[which]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Value;
}

function specOf(action: 'command' | 'http', which?: 0 | 1, except: JobOptionField[] = []): JobSpec {
  const used = JOB_OPTION_LIST.filter(
    ({ field, actions }) => actions[action] === 'uses' && !except.includes(field),
  );
  const pairs = Object.fromEntries(used.map(({ field }) => [field, JOB_VALUES[field]]));
  // A request that changes something fails after a crash by default.
  if (action === 'http') pairs.onCrash = ['rerun', 'rerun'];
  const bare =
    action === 'http'
      ? { http: { url: `http://127.0.0.1:1/${which}` } }
      : { command: `a | b; c {} ${which}` };
  return which === undefined ? bare : patchSpec(bare, pick(pairs, which));
}

/** From nothing to one value of each field, then to another, and back to nothing. */
const EDITS = [0, 1, undefined] as const;

function inputOf<Read extends object>(read: Read): Exclude<Read, { errors: unknown }> {
  expect<object>(read).not.toHaveProperty('errors');
  return read as Exclude<Read, { errors: unknown }>;
}

/** A single job has no file, so its result has no placeholder. */
const plain = (spec: JobSpec): JobSpec => (spec.out ? { ...spec, out: spec.out.replace(/[{}]/g, '') } : spec);

for (const action of ['command', 'http'] as const) {
  test(`Edit sets, changes and clears every field of a job: ${action}`, async ({ call }) => {
    const load = async (id: number): Promise<StoredJob> => ({
      ...(await call('jobs.get', { id })),
      ...(await call('jobs.spec', { id })),
    });
    const add = async (spec: JobSpec): Promise<number> => (await call('jobs.add', spec)).id;
    const id = await add(specOf(action));
    for (const which of EDITS) {
      const spec = plain(specOf(action, which));
      const [stored, now] = [await load(id), Date.now() + MINUTE];
      const start = which === undefined ? {} : { runAt: `209${which}-03-01T18:00:00.000Z` };
      const waits = {
        after: which === 0 ? [await add(specOf(action))] : [],
        afterEnd: which === 1 ? [id + 1] : [],
      };
      const draft = jobDraftOf({ id, spec, runAt: start.runAt ?? new Date(0).toISOString(), ...waits }, now);
      const { changes, runAt, delayMs } = inputOf(
        readJobEdit(stored, jobDraftOf(stored, now), draft, now),
      ).edit;
      await call('jobs.edit', { id, changes, runAt, delayMs });

      const saved = await load(id);
      expect(saved).toMatchObject({ ...start, ...waits });
      expect(Date.parse(saved.runAt) > now).toBe(which !== undefined);
      expect(jobDraftOf(saved, Infinity)).toEqual(
        jobDraftOf({ ...(await load(await add(spec))), ...waits }, Infinity),
      );
      expect(saved.spec).toMatchObject(spec);
    }
  });

  test(`Edit sets, changes and clears every field of a schedule: ${action}`, async ({ call }) => {
    await call('schedules.add', { name: 's', cron: '0 6 * * *', job: specOf(action) });
    for (const which of EDITS) {
      const settings = which === undefined ? {} : pick<ScheduleSettings>(SCHEDULE_VALUES, which);
      const typed = { name: 's', cron: `0 ${which ?? 2} * * *`, job: plain(specOf(action, which)), settings };
      const draft = scheduleDraftOf({ ...typed, queue: typed.job.queue ?? 'default' });
      await call(
        'schedules.edit',
        inputOf(readEdit(await call('schedules.get', { name: 's' }), draft)).input,
      );

      const saved = await call('schedules.get', { name: 's' });
      expect(saved).toMatchObject(typed);
      expect(scheduleDraftOf(saved)).toEqual(draft);
    }
  });
}

test('Edit sets, changes and clears every field of a batch', async ({ call, sandbox }) => {
  for (const folder of ['a', 'b']) sandbox.write(`${folder}/.keep`);
  const ofBoth = { again: [true, false], overwrite: [false, true], haltAfter: [5, '10%'] } satisfies Partial<
    Pairs<string>
  >;
  const ofFolder: Partial<Pairs<keyof BatchSpec>> = {
    ...ofBoth,
    folder: [sandbox.path('a'), sandbox.path('b')],
    globs: [['*.jpg', '*.{png,gif}'], ['a b']],
    excludes: [['raw'], ['*.tmp', 'old']],
    olderThanMs: [HOUR, 2 * HOUR],
    newerThanMs: [48 * HOUR, 72 * HOUR],
    minSizeBytes: [1000, 2 ** 20],
    maxSizeBytes: [2 ** 30, 123_456_789],
    hidden: [true, false],
    watch: [false, true],
    redoMoved: [true, false],
  };
  const ofList: Partial<Pairs<keyof BatchSpec>> = {
    ...ofBoth,
    folder: ofFolder.folder,
    from: [sandbox.write('one.txt'), sandbox.write('two.txt')],
    zero: [true, false],
    colsep: [',', ';'],
  };
  const others = ['name', 'job', 'earlierPlaceholders'];
  expect(new Set([...Object.keys({ ...ofFolder, ...ofList }), ...others])).toEqual(
    new Set(Object.keys(batchSpec.shape)),
  );

  for (const [name, pairs] of Object.entries({ folder: ofFolder, list: ofList })) {
    const bare = {
      name,
      folder: sandbox.path('a'),
      ...(name === 'list' && { from: sandbox.path('one.txt') }),
    };
    await call('batches.start', { ...bare, job: specOf('command') });
    for (const which of EDITS) {
      // A batch's jobs are named after their files, and run in its folder.
      const job = specOf('command', which, ['name', 'cwd']);
      const spec = { ...bare, ...(which !== undefined && pick<BatchSpec>(pairs, which)), job };
      const draft = batchDraftOf({ name, folder: spec.folder, queue: job.queue ?? 'default', spec });
      const edited = readBatch(draft);
      expect(edited.errors).toEqual({});
      const opened = readBatch(batchDraftOf(await call('batches.get', { name }))).spec;
      const stored = (await call('batches.get', { name })).spec.job;
      await call('batches.edit', { name, opened, edited: readBatch({ ...draft, base: stored }).spec });

      const saved = await call('batches.get', { name });
      expect({ ...batchDraftOf(saved), base: null }).toEqual({ ...draft, base: null });
      const isSet = ([, value]: [string, unknown]): boolean => value !== false;
      expect(saved.spec).toMatchObject(
        Object.fromEntries(Object.entries({ ...spec, name: saved.spec.name }).filter(isSet)),
      );
    }
  }
});

test('Edit sets, changes and clears every rule of a queue', async ({ call }) => {
  const local: QueueSettings = { when: 'idle', remote: null };
  const edits: QueueSettings[] = [
    { ...local, concurrency: 3, rate: '2/s', hours: ['Mon-Fri 19:00-07:00', 'Sat'], idleAfterMs: 90_500 },
    { ignoreInhibitors: true, onReturn: 'interrupt', maxWaitMs: 25 * HOUR, onAc: true, keepAwake: true },
    {
      concurrency: 5,
      rate: '7/h',
      hours: ['22:00-06:00'],
      idleAfterMs: HOUR,
      onReturn: 'finish',
      maxWaitMs: HOUR,
    },
    { rate: null, hours: [], ignoreInhibitors: false, maxWaitMs: null, onAc: false, keepAwake: false },
    { when: 'manual', remote: 'redis://127.0.0.1:1', ahead: 7 },
    { when: 'always', remote: null },
  ];
  expect(new Set(edits.flatMap(Object.keys))).toEqual(new Set(Object.keys(QUEUE_SETTINGS)));

  let stored = await call('queues.set', { name: 'other' });
  let typed = { ...QUEUE_DEFAULTS };
  for (const edit of edits) {
    typed = { ...typed, ...edit } as typeof typed;
    const { settings, errors } = readRules(queueDraftOf(typed));
    expect(errors).toEqual({});
    const { changes } = planEdit(settings, { opened: stored, seen: stored, current: stored });
    stored = await call('queues.set', { name: 'other', ...changes });
    expect(stored).toMatchObject(typed);
  }
});
