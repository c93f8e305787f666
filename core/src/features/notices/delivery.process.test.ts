import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SERVICES, startReceiver, type Receiver } from '../../../test/chat-services.ts';
import { startHealthchecks } from '../../../test/healthchecks.ts';
import { startHosted, type Hosted } from '../../../test/hosted.ts';
import { startWithSensors, type HostedWithSensors } from '../../../test/idle.ts';
import { until } from '../../../test/sandbox.ts';
import { createSandbox } from '../../../test/world.ts';
import { MIGRATIONS } from '../../catalog/migrations/list.ts';
import { openCatalog } from '../../catalog/open.ts';
import { writeSetting } from '../../catalog/settings.ts';
import { HOUR, MINUTE, SECOND, type Delivery, type NewJob, type Notice } from '../../contract/index.ts';
import { readOrCreateToken } from '../../web/token.ts';

const TOKEN = 'tok3n-s3cret';

async function receive(answer?: Receiver['answer']): Promise<Receiver> {
  const receiver = await startReceiver(answer);
  onTestFinished(receiver.close);
  return receiver;
}

/** Oldest notice first. */
const deliveries = async ({ call }: Hosted): Promise<Delivery[]> =>
  (await call('notices.list', {})).items.toReversed().flatMap((notice) => notice.deliveries);

const states = async (rig: Hosted): Promise<string[]> => (await deliveries(rig)).map(({ state }) => state);

/** Fails a job, and waits until its notice is stored. */
async function fail(rig: HostedWithSensors, line = 'false', options = {}): Promise<void> {
  const newest = async (): Promise<number> => (await rig.call('notices.list', {})).items[0]?.id ?? 0;
  const before = await newest();
  await rig.run(line, options);
  await rig.eventually(newest, 2 * SECOND).toBe(before + 1);
}

test('every service takes its alert, with the masked tail, and neither the webhook nor --no-tail gets output', async () => {
  const rig = await startWithSensors();
  const served: Receiver[] = [];
  for (const format of Object.keys(SERVICES) as (keyof typeof SERVICES)[]) {
    const receiver = await receive(SERVICES[format]);
    served.push(receiver);
    await rig.call('notices.addChannel', {
      name: format,
      url: `${receiver.url}/message?token=${TOKEN}`,
      format,
    });
  }
  const [json, quiet, webhook] = [await receive(), await receive(), await receive()];
  await rig.call('notices.addChannel', { name: 'json', url: json.url });
  await rig.call('notices.addChannel', { name: 'quiet', url: quiet.url, tail: false });
  await rig.call('notices.configure', { webhook: webhook.url });

  const envFile = rig.sandbox.write('.env', 'PASSWORD=hunter2hunter2\n');
  await fail(rig, `printf 'opening\\n\\033[31mwrong password %s\\033[0m\\n' "$PASSWORD"; exit 1`, {
    name: 'backup',
    envFile,
  });
  await rig.eventually(() => states(rig)).toEqual(Array(8).fill('delivered'));

  for (const { posted } of [...served, json])
    expect(posted).toMatchObject([{ body: expect.stringContaining('wrong password [hidden]') }]);
  expect(served[0]?.posted[0]?.url).toBe(`/message?token=${TOKEN}&wait=true`);
  const text = 'backup failed: Exit code 1';
  for (const { posted } of [quiet, webhook])
    expect(JSON.parse(posted[0]?.body ?? '')).toEqual({
      id: 1,
      at: expect.any(String),
      title: '1 job failed',
      body: text,
      text: `1 job failed\n${text}`,
      items: [{ type: 'failed', text, jobId: 1, schedule: null, batch: null }],
    });
  expect((await rig.call('jobs.list', {})).items).toHaveLength(1);
});

test('an overdue alert waits neither for a slot, nor for a paused queue, nor for a channel that hangs', async () => {
  const rig = await startWithSensors();
  const { call, clock, sandbox, eventually } = rig;
  const [hung, webhook] = [await receive(() => null), await receive()];
  await call('notices.addChannel', { name: 'hung', url: hung.url });
  await call('notices.configure', { webhook: webhook.url });
  await call('queues.set', { name: 'default', concurrency: 1 });
  await call('schedules.add', {
    name: 'sync',
    cron: '@yearly',
    alertAfterMs: 5 * MINUTE,
    job: { command: until('go'), cwd: sandbox.work },
  });
  const { id } = await call('schedules.run', { name: 'sync' });
  await eventually(() => call('jobs.get', { id })).toMatchObject({ state: 'running' });
  await call('queues.pause', { name: 'default' });
  await clock.advance(5 * MINUTE);
  await eventually(() => webhook.posted, SECOND).toMatchObject([
    { body: expect.stringContaining('1 schedule overdue') },
  ]);
  await eventually(async () => (await deliveries(rig))[0], 5 * SECOND).toEqual({
    channel: 'hung',
    state: 'waiting',
    error: 'The server did not answer within 1m.',
  });
  hung.close();
  sandbox.write('go');
});

test('a refusal is reported by the test, the Overview and the doctor, never with the address, until a notice arrives', async () => {
  const rig = await startHosted();
  const { call, sandbox } = rig;
  const server = await receive(({ url }) => [404, JSON.stringify({ message: `Cannot POST ${url}` })]);
  const added = await call('notices.addChannel', { name: 'team', url: `${server.url}/hook/${TOKEN}` });
  const doctor = async (): Promise<unknown> =>
    (await call('doctor', {})).checks.find(({ name }) => name === 'notices');
  expect(await doctor()).toMatchObject({ status: 'warning' });

  const error = 'The server answered HTTP 404: Cannot POST /hook/[hidden]. Check the address and its token.';
  expect((await call('notices.test', {})).deliveries).toEqual([{ channel: 'team', state: 'failed', error }]);
  const attention = await call('attention.list', {});
  expect(attention).toMatchObject([
    { type: 'channel-failing', channel: 'team', message: expect.stringContaining(error) },
  ]);
  const check = await doctor();
  expect(check).toMatchObject({ status: 'failed' });
  const shown = [
    added,
    attention,
    check,
    await call('notices.channels', {}),
    await call('notices.list', {}),
    await call('config.export', {}),
  ];
  expect(JSON.stringify(shown) + readFileSync(join(sandbox.home, 'engine.log'), 'utf8')).not.toContain(TOKEN);

  server.answer = () => [204];
  await call('notices.test', { channel: 'team' });
  expect([await call('attention.list', {}), await doctor()]).toMatchObject([[], { status: 'ok' }]);
  expect(await states(rig)).toEqual(['failed', 'delivered']);
});

test("a webhook that Discord refuses says so, and a Teams connector's 200 with an error is no delivery", async () => {
  const { call } = await startHosted();
  const teams = await receive(() => [200, 'Microsoft Teams endpoint returned HTTP error 413']);
  await call('notices.addChannel', { name: 'teams', url: teams.url, format: 'teams' });
  await call('notices.configure', { webhook: (await receive(SERVICES.discord)).url });
  expect((await call('notices.test', {})).deliveries).toMatchObject([
    { state: 'failed', error: expect.stringContaining('answered HTTP 413') },
    { state: 'failed', error: 'The server answered HTTP 400: Cannot send an empty message.' },
  ]);
});

test('notices outlast an outage and a restart, and then arrive once and in order', async () => {
  const rig = await startWithSensors();
  const server = await receive(() => [503]);
  await rig.call('notices.addChannel', { name: 'team', url: server.url });
  await fail(rig);
  await fail(rig);
  await rig
    .eventually(() => rig.call('notices.channels', {}))
    .toMatchObject([{ waiting: 2, error: 'The server answered HTTP 503.' }]);
  await rig
    .eventually(() => rig.call('timers.list', {}))
    .not.toContainEqual(expect.objectContaining({ label: 'notices to team', registration: 'running' }));
  await rig.host.stop('leave');

  server.answer = () => [200];
  server.posted.length = 0;
  const next = await startHosted({}, rig.sandbox);
  await expect.poll(() => states(next)).toEqual(['delivered', 'delivered']);
  expect(server.posted.map(({ body }) => JSON.parse(body).id)).toEqual([1, 2]);
});

test('a server that asks for a pause gets it, whatever happens meanwhile', async () => {
  const rig = await startWithSensors();
  const server = await receive(() => [429, '', { 'Retry-After': '600' }]);
  await rig.call('notices.addChannel', { name: 'team', url: server.url });
  await fail(rig);
  await expect.poll(() => rig.call('notices.channels', {})).toMatchObject([{ error: expect.any(String) }]);
  server.answer = () => [200];
  await fail(rig);
  await rig.clock.advance(8 * MINUTE);
  expect(server.posted).toHaveLength(1);
  await rig.eventually(() => states(rig), 10 * SECOND).toEqual(['delivered', 'delivered']);
});

test('a notice that the server always fails on does not hold newer ones back', async () => {
  const rig = await startWithSensors();
  const server = await receive(({ body }) => [body.includes('first') ? 500 : 200]);
  await rig.call('notices.addChannel', { name: 'team', url: server.url });
  await fail(rig, 'false', { name: 'first' });
  await fail(rig, 'false', { name: 'second' });
  await rig.eventually(() => states(rig), 20 * SECOND).toEqual(['failed', 'delivered']);
});

test('waiting notices follow a new address, and a removal marks them as not delivered', async () => {
  const rig = await startWithSensors();
  const { call } = rig;
  const [down, up] = [await receive(() => [502]), await receive()];
  for (const name of ['moved', 'removed']) await call('notices.addChannel', { name, url: down.url });
  await fail(rig, 'echo private; false', { name: 'sync' });
  expect(await call('notices.addChannel', { name: 'moved', url: up.url, tail: false })).toMatchObject({
    replaced: true,
    error: null,
  });
  expect(await call('notices.removeChannel', { name: 'removed' })).toMatchObject({ dropped: 1 });
  await rig
    .eventually(() => deliveries(rig))
    .toMatchObject([{ state: 'delivered' }, { state: 'failed', error: 'The channel was removed.' }]);
  expect(up.posted).toMatchObject([{ body: expect.not.stringContaining('private') }]);
  await expect(call('notices.removeChannel', { name: 'movd' })).rejects.toMatchObject({
    hint: expect.stringContaining('"moved"'),
  });
});

test('the command keeps the PATH that it was set from, gets no escape codes, and its failure is explained', async () => {
  const rig = await startWithSensors();
  const { call, sandbox } = rig;
  const program = `#!/bin/sh\n{ echo "$LULL_NOTICE_BODY"; cat; } > '${sandbox.path('got')}'\necho no mailer >&2; exit 3\n`;
  sandbox.write('tools/page-me', program, 0o755);
  await call('notices.configure', { command: 'page-me', path: sandbox.path('tools') });
  await call('notices.configure', { desktop: false, path: '/elsewhere' });
  await fail(rig, 'false', { name: '\x1b[1mbold\x1b[0m' });
  await rig
    .eventually(() => deliveries(rig))
    .toMatchObject([{ state: 'failed', error: 'The command exited with code 3: no mailer.' }]);
  expect(sandbox.read('got')).toMatch(/^bold failed: Exit code 1\n\{.*"text":"bold failed/);
});

test('a workflow that waits for a signal causes a notice unless that has come, and a failed one sends its tail', async () => {
  const rig = await startWithSensors();
  const { call, sandbox, eventually } = rig;
  const server = await receive();
  await call('notices.addChannel', { name: 'team', url: server.url });
  const start = (step: string): Promise<{ id: number }> =>
    call('workflows.start', {
      text: `name: publish\nsteps: [{ wait: { signal: approved } }, { ${step} }]`,
      cwd: sandbox.work,
    });
  const [waiting, approved] = [await start('run: echo broken link; false'), await start('sleep: 1d')];
  await call('workflows.signal', { id: approved.id, name: 'approved' });
  await eventually(() => server.posted.map(({ body }) => JSON.parse(body)), SECOND).toMatchObject([
    {
      title: '1 workflow waiting',
      items: [
        {
          type: 'waiting',
          workflowId: waiting.id,
          text: 'Workflow 1, publish, waits for the signal "approved"',
        },
      ],
    },
  ]);
  await call('workflows.signal', { id: waiting.id, name: 'approved' });
  await eventually(() => server.posted[1]?.body, SECOND).toContain('"tail":"broken link"');
});

test("an old catalog's webhook becomes a channel, and a delivery that waited there as a job is still sent", async () => {
  const sandbox = createSandbox();
  const server = await receive();
  const settings = { desktop: false, webhook: `${server.url}/hook`, command: null };
  const old = openCatalog(sandbox.home, { synchronous: 'normal' }, MIGRATIONS.slice(0, 1));
  writeSetting(old, 'notices', settings);
  old.sql(`INSERT INTO notices (at, title, body, items) VALUES (1, 'Old', 'old', '[]')`).run();
  old
    .sql(
      `INSERT INTO jobs (queue, kind, name, state, priority, payload, dedup_key, attempt_limit, fail_on_crash, run_at, created_at)
      VALUES ('default', 'http', 'Send a notice to the webhook', 'pending', 1, ?, 'lull-notice:1', 8, 0, ?, 1)`,
    )
    .run(JSON.stringify({ url: settings.webhook, method: 'POST', body: '{"id":1}' }), HOUR);
  old.close();

  const { call, finished } = await startHosted({}, sandbox);
  expect(await finished(1)).toMatchObject({ state: 'succeeded' });
  expect(await call('notices.settings', {})).toEqual({ ...settings, link: null });
  await call('notices.test', {});
  expect(server.posted.map(({ url, body }) => [url, JSON.parse(body).id])).toEqual([
    ['/hook', 1],
    ['/hook', 2],
  ]);
});

test('the CLI adds, tests, lists and removes a channel with no engine, and never prints its address', async () => {
  const sandbox = createSandbox();
  const server = await receive(SERVICES.gotify);
  const results = [];
  for (const args of [
    ['notices', 'add', 'phone', `${server.url}/message?token=${TOKEN}`, '--format', 'discord', '--no-tail'],
    ['notices', 'test'],
    ['status'],
    ['notices', 'add', 'phone', `${server.url}/message?token=${TOKEN}`],
    ['notices', 'test', 'phone'],
    ['notices', 'channels'],
    ['notices', 'remove', 'phone'],
  ])
    results.push(await sandbox.lull(...args));
  expect(results.map(({ code }) => code)).toEqual([0, 1, 0, 0, 0, 0, 0]);
  expect(results.map(({ stdout }) => stdout)).toEqual(
    [
      /^Added the channel phone: Discord .* without/,
      /^Not delivered to phone. The server answered HTTP 400: Field 'message' is required/,
      /Notices +They do not reach phone/,
      /^Replaced the channel phone: Gotify/,
      /^Delivered to phone/,
      /phone +Gotify +http:\S+… +yes +0 +delivered/,
      /^Removed the channel phone/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(JSON.stringify(results)).not.toContain(TOKEN);
});

test("neither an alert nor a ping holds the web console's token, although a job prints its address", async () => {
  const [rig, server, service] = [await startWithSensors(), await receive(), await startHealthchecks()];
  const link = `http://127.0.0.1:1/${readOrCreateToken(rig.sandbox.home)}/`;
  await rig.call('notices.addChannel', { name: 'team', url: server.url, format: 'discord' });
  await fail(rig, `echo See ${link}; false`, { ping: service.url });
  await rig.eventually(() => [server.posted.length, service.pings.length]).toEqual([1, 2]);
  for (const body of [server.posted[0]?.body, service.pings[1]?.body]) {
    expect(body).toContain('See http://127.0.0.1:1/[hidden]/');
    expect(body).not.toContain(link);
  }
});

test("a channel's address can be a variable of an env file, which is read for each notice", async () => {
  const [{ call, sandbox }, server] = [await startHosted(), await receive(SERVICES.ntfy)];
  const add = (...flags: string[]) =>
    sandbox.lull('notices', 'add', 'phone', '${NTFY}', '--env-file', '.env', ...flags);
  sandbox.write('.env');
  expect((await add()).stderr).toContain('No format can be guessed');
  expect((await add('--format', 'ntfy')).stdout).toContain('ntfy at ${NTFY}');
  for (const topic of ['first', 'second']) {
    sandbox.write('.env', `NTFY=${server.url}/${topic}\n`);
    expect((await call('notices.test', {})).deliveries).toMatchObject([{ state: 'delivered' }]);
  }
  expect(server.posted.map(({ url }) => url)).toEqual(['/first', '/second']);
});

test('however a job fails, a channel without tails gets none of its output, and any other gets its last line', async () => {
  const rig = await startWithSensors();
  const [quiet, told, site] = [
    await receive(),
    await receive(),
    await receive(() => [400, 'PRIVATE answer']),
  ];
  await rig.call('notices.addChannel', { name: 'quiet', url: quiet.url, tail: false });
  await rig.call('notices.addChannel', { name: 'told', url: told.url });
  const say = `echo PRIV''ATE line`;
  const jobs: NewJob[] = [
    { command: 'true', before: `${say}; false` },
    { command: say, expect: ['no-output:line'] },
    { command: 'true', expect: [`check:${say}; false`] },
    { command: `${say}; false`, finally: `${say}; false` },
    { http: { url: site.url } },
  ];
  for (const job of jobs) await rig.run(job);
  const texts = ({ posted }: Receiver): string[] =>
    posted.flatMap(({ body }) => (JSON.parse(body) as Notice).items.map(({ text }) => text));
  await rig.eventually(() => [texts(quiet).length, texts(told).length], SECOND).toEqual([5, 5]);
  expect(JSON.stringify(quiet.posted)).not.toContain('PRIVATE');
  expect(texts(told)).toEqual(jobs.map(() => expect.stringContaining('PRIVATE')));
});
