import { fieldsOf } from '../support/differences.ts';
import { describeMetrics } from '../support/metrics.ts';
import { waitFor, type Rig } from '../support/rig.ts';
import { Transcript, type Observations } from '../support/transcript.ts';
import { writeUserFiles } from './user-files.ts';

const START = Date.parse('2027-03-01T09:20:00Z');
const HOUR = 3_600_000;

async function routes(rig: Rig, transcript: Transcript): Promise<void> {
  const { origin, pathname } = new URL(rig.address);
  const bearer = { authorization: `Bearer ${pathname.replaceAll('/', '')}` };
  const requests: Record<string, [string, RequestInit?]> = {
    'metrics after the token': [`${rig.address}metrics`],
    'metrics with a bearer token': [`${origin}/metrics`, { headers: bearer }],
    'metrics with no token': [`${origin}/metrics`],
    'metrics from another origin': [`${rig.address}metrics`, { headers: { origin: 'http://site.invalid' } }],
    'the console without its slash': [rig.address.slice(0, -1), { redirect: 'manual' }],
    'a page that does not exist': [`${rig.address}nothing`],
    events: [`${rig.address}events`],
    'a method with a bearer token': [`${origin}/api/status`, { method: 'POST', headers: bearer }],
    'a method by GET': [`${rig.address}api/status`],
    'a method with bad JSON': [`${rig.address}api/status`, { method: 'POST', body: '{' }],
  };
  for (const [label, request] of Object.entries(requests)) {
    const { status, headers, body } = await fetch(...request);
    transcript.note(label, { status, type: headers.get('content-type') });
    await body?.cancel();
  }
  transcript.note('metrics', describeMetrics(await (await fetch(`${rig.address}metrics`)).text()));
}

/** Everything waits in a manual queue, so that the engine changes nothing between two calls. */
async function methods(rig: Rig, transcript: Transcript): Promise<void> {
  const call = transcript.call.bind(transcript);
  const [queue, cwd] = ['held', rig.sandbox.work];
  const job = { command: ['echo', 'hello'], queue, cwd };
  await call('queues.set', { name: queue, when: 'manual' });
  await call('queues.set', { name: 'spare', concurrency: 2, idleAfterMs: 1000, maxWaitMs: null });
  for (const verb of ['pause', 'resume', 'remove']) await call(`queues.${verb}`, { name: 'spare' });

  // prettier-ignore
  await call('jobs.add', {
    ...job, command: 'cat', shell: '/bin/sh', stdin: 'hello', name: 'all', priority: 'low', attempts: 2, backoffMs: 1000,
    timeoutMs: 60_000, onCrash: 'fail', env: { A: 'b' }, envFile: 'secrets.env', path: '/bin', key: 'k', merge: 'keep',
  });
  await call('jobs.add', { queue, http: { url: rig.url, headers: [['A', 'b']], body: '' }, delayMs: HOUR });
  await call('jobs.add', { ...job, runAt: '2027-04-01T00:00:00Z', needs: ['path:photos'] });
  const drain = await call('drains.start', { queue, maxJobs: 1, forMs: HOUR }, fieldsOf);
  await waitFor('the drain to end', async () => (await rig.call('drains.list'))[0].report);
  await call('drains.stop', { id: drain.id });
  await call('jobs.get', { id: 1 });
  await call('jobs.output', { id: 1, offset: 1, encoding: 'base64' }, ({ text, ...rest }) => ({
    ...rest,
    base64: text,
  }));
  await call('jobs.list', { limit: 1, cursor: 3 });
  await call('jobs.cancel', { filter: { queue, states: ['pending'] } });
  await call('jobs.retry', { ids: [1, 2] });
  await call('jobs.retry', { ids: [1], anyState: true });
  await call('jobs.count', { queue });

  const name = 'nightly';
  await call('schedules.add', { name, cron: '0 2 * * *', job, catchUp: 'all', jitterMs: null });
  await call('schedules.edit', { name, tz: 'Europe/Paris', job: { ...job, priority: 'high' } });
  await call('schedules.backfill', { name, from: '2027-02-27T00:00:00Z', to: '2027-03-01T00:00:00Z' });
  for (const verb of ['run', 'pause', 'resume', 'get']) await call(`schedules.${verb}`, { name });
  await call('schedules.preview', { cron: '*/15 9 * * mon', queue, count: 2 });
  await call('schedules.import', { text: '@daily true\nnonsense\n', dryRun: true });
  await call('missed.acknowledge', { filter: { schedule: name } });
  await call('timeline', { pastMs: 72 * HOUR, futureMs: 24 * HOUR, buckets: 1 });

  const batch = {
    name: 'photos',
    folder: rig.sandbox.path('photos'),
    globs: ['a.*'],
    job: { ...job, command: 'true {}' },
  };
  await call('batches.preview', batch);
  await call('batches.start', batch, fieldsOf);
  await rig.until('batches.get', { name: 'photos' }, { state: 'working' });
  for (const verb of ['get', 'pause', 'resume', 'retry']) await call(`batches.${verb}`, { name: 'photos' });

  const workflow = { text: 'steps:\n  - wait: { signal: go }\n  - sleep: 1h\n', fileName: 'flow.yaml', cwd };
  await call('workflows.check', { text: 'steps:\n  - nonsense: 1\n' });
  await call('workflows.check', workflow);
  await call('workflows.start', workflow);
  await call('workflows.signal', { id: 1, name: 'go', data: '{"ok":true}' });
  for (const verb of ['pause', 'resume', 'cancel', 'retry', 'get', 'events'])
    await call(`workflows.${verb}`, { id: 1 });

  await call('config.apply', {
    file: rig.sandbox.path('other.yaml'),
    text: 'queues: { a: {} }',
    dryRun: true,
  });
  await call('settings.set', { keepJobs: 5000 });
  await call('notices.configure', { desktop: false });
  await call('notices.test');
  await call('notices.markRead', { upToId: 1 });
  const { id } = await call('recoveries.run');
  for (const method of ['recoveries.items', 'recoveries.timers']) await call(method, { id });
  const reads = `queues.list remotes.list drains.list recoveries.list schedules.list missed.list missed.count missed.csv
    overview idleDrains.list batches.list notices.list notices.settings workflows.list workflows.orphans
    workflows.purgeOrphans backups.list backups.restored backups.resume settings.get config.export`;
  for (const method of reads.split(/\s+/)) await call(method);

  // What these return depends on the machine, or on the moment.
  for (const method of ['status', 'doctor', 'activity']) await call(method, {}, fieldsOf);
  for (const method of ['timers.list', 'batches.starters'])
    await call(method, {}, ([first]) => fieldsOf(first));
  await call('activity.pause', { forMs: HOUR }, ({ pausedUntil }) => pausedUntil);
  await call('batches.try', { ...batch, name: 'trial' }, fieldsOf);
  await call('batches.scan', { name: 'photos' }, fieldsOf);
  for (const verb of ['cancel', 'remove']) await call(`batches.${verb}`, { name: 'photos' }, fieldsOf);
  await call('activity.resume', {}, ({ pausedUntil }) => pausedUntil);
  await call('backups.create', { file: rig.sandbox.path('copy.db') });
  await call('schedules.remove', { name });

  await call('no.such.method');
  await call('jobs.add', { command: 'true', unknown: 1 });
  await call('jobs.get', { id: 999 });
  await call('missed.run', { id: 999 });
  await call('queues.remove', { name: queue });
  await call('backups.restore', { file: rig.sandbox.path('crontab') });
}

async function engineCommands(rig: Rig, transcript: Transcript): Promise<void> {
  await transcript.commands('status', ({ engine }) => engine);
  await transcript.commands('timers', ([first]) => fieldsOf(first));
  await transcript.commands('open \n open --web');
  await transcript.commands('stop --interrupt', fieldsOf);
  await transcript.commands('open --web');

  // Stand-ins, so that no service of this machine is touched.
  for (const program of ['systemctl', 'loginctl'])
    rig.sandbox.write(`bin/${program}`, '#!/bin/sh\ntest "$2" != is-active\n', 0o755);
  rig.sandbox.env.PATH = rig.sandbox.path('bin');
  await transcript.commands('service install --web 0 \n service remove', fieldsOf);
}

/** The routes and methods of a running engine, and the commands that need one. */
export async function api(rig: Rig): Promise<Observations> {
  const transcript = new Transcript(rig);
  rig.setClock(START);
  writeUserFiles(rig);
  await rig.must('settings --keep-backups 0');
  await rig.serve();
  transcript.note('a second engine', (await rig.run('serve')).code);
  await methods(rig, transcript);
  await routes(rig, transcript);
  await engineCommands(rig, transcript);
  return transcript.observations;
}
