import { installDataFolder } from '../support/archives.ts';
import { HOUR, MINUTE, runApp } from '../support/declaring.ts';
import { describeMetrics, readSamples } from '../support/metrics.ts';
import { waitFor, type Json, type Rig } from '../support/rig.ts';
import { Transcript, type Observations } from '../support/transcript.ts';

const LISTS = `
  jobs --all
  workflow list
  schedule list
  batch list
  queue list`;

const OTHER_READS = `
  status
  missed
  missed --open --schedule hourly
  notices
  recoveries
  backups
  settings
  export
  apply lull.json --dry-run
  schedule import crontab --dry-run`;

const pick = (value: Json, fields: string): Json =>
  Object.fromEntries(fields.split(' ').map((field) => [field, value[field]]));

/** For what is created side by side, and so in no fixed order. */
const sorted = <Item>(items: Item[]): Item[] =>
  items.toSorted((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));

/** Everything that the commands show of the release's data folder, before any work goes on. */
export async function facts(rig: Rig, release: string): Promise<Observations> {
  const transcript = new Transcript(rig);
  const { at } = await installDataFolder(rig, release);
  rig.setClock(at + 2 * HOUR + 10 * MINUTE);
  const [jobs, workflows, schedules, batches] = await rig.must(LISTS);
  await transcript.commands(
    [
      LISTS,
      OTHER_READS,
      ...jobs.flatMap(({ id }: Json) => [`show ${id}`, `logs ${id}`]),
      ...workflows.flatMap(({ id }: Json) => [`workflow show ${id}`, `workflow events ${id}`]),
      ...schedules.map(({ name }: Json) => `schedule show ${name}`),
      ...batches.map(({ name }: Json) => `batch show ${name}`),
      ...['pending', 'running', 'failed'].map((state) => `jobs --all --state ${state}`),
    ].join('\n'),
  );
  const [csv, metrics] = await rig.runMany(['missed --csv', 'metrics']);
  // The tenth column is a sentence.
  transcript.note(
    'missed --csv',
    csv?.stdout.split('\r\n').map((row) => row.split(',', 9).join()),
  );
  transcript.note('metrics', describeMetrics(metrics?.stdout ?? ''));
  transcript.note('samples', readSamples(metrics?.stdout ?? ''));
  const { warning } = batches.find(({ name }: Json) => name === 'feeding');
  transcript.note('the file that the warning names', /\w(-copy)+\.txt/.exec(warning)?.[0]);
  transcript.note('declaring the same schedules', await runApp(rig, at, 'declare'));
  return transcript.observations;
}

/** The release's daily backup is restored, and a workflow in it goes on to its end. */
export async function restore(rig: Rig, release: string): Promise<Observations> {
  const transcript = new Transcript(rig);
  const { at } = await installDataFolder(rig, release);
  rig.setClock(at + 2 * HOUR + 10 * MINUTE);
  const [[backup], [job]] = await rig.must('backups \n jobs --search by-job');
  await transcript.commands(`restore ${backup.file}`, (json) => pick(json, 'file queues schedules'));
  await transcript.commands(LISTS);
  await transcript.commands('restore --resume', (json) => pick(json, 'file queues schedules'));
  await rig.must(`workflow signal ${job.workflowId} go \n drain --queue default`);
  await transcript.commands(`show ${job.id} \n workflow show ${job.workflowId}`, (json) => json.state);
  return transcript.observations;
}

async function finishWork(rig: Rig): Promise<void> {
  const { items: workflows } = await rig.call('workflows.list');
  const idOf = (name: string) => workflows.find((workflow: Json) => workflow.name === name).id;
  rig.sandbox.write('arrived');
  await rig.must(`
    workflow resume ${idOf('paused')}
    workflow retry ${idOf('failing')}
    batch resume held
    drain --queue later
    schedule run echo
    each half --name half --queue later -- 'echo half again {name} >> "$LULL_HOME/../work/ran.log"'`);

  let left: string[] = [];
  await waitFor(
    () => `the work to end, with ${left.join(', ')} left`,
    async () => {
      for (const { id, awaiting } of (await rig.call('workflows.list', { states: ['running'] })).items)
        if (awaiting.includes('go')) await rig.call('workflows.signal', { id, name: 'go' });
      const { items } = await rig.call('jobs.list', { states: ['pending', 'running'] });
      left = items
        .filter((job: Json) => !['machine', 'app'].includes(job.queue) && job.batch !== 'feeding')
        .map((job: Json) => job.name);
      return left.join() === 'next-month';
    },
  );
}

/** A day later, an engine carries all the work in the release's data folder to its end. */
export async function carryOn(rig: Rig, release: string): Promise<Observations> {
  const transcript = new Transcript(rig);
  const { at, redisUrl } = await installDataFolder(rig, release);
  rig.setClock(at + 24 * HOUR + 10 * MINUTE);
  rig.sandbox.write('ran.log');
  rig.sandbox.write('passes/new.txt');
  await transcript.commands(`add --name keyed --key sync -- 'echo keyed new >> ran.log'`);
  await rig.serve();
  rig.spawn(`worker --remote ${redisUrl} --queue far --name nas`);

  const [notice] = (await rig.until('notices.list', {}, { unread: 2 })).items;
  const told = notice.items.map((item: Json) => pick(item, 'type jobId schedule batch'));
  transcript.note('the first notice', sorted(told));
  transcript.note('it names the failed job', notice.body.includes('failed-unseen'));
  await finishWork(rig);
  transcript.note('declaring the same schedules', await runApp(rig, at, 'work'));

  const list = async (method: string, fields: string) =>
    sorted((await rig.call(method, { limit: 1000 })).items.map((item: Json) => pick(item, fields)));
  const jobs = await list(
    'jobs.list',
    'schedule batch name state queue priority attempts maxAttempts exitCode',
  );
  transcript.note('jobs', jobs);
  transcript.note('workflows', await list('workflows.list', 'name state run stepsDone stepsTotal schedule'));
  transcript.note('schedules', await list('schedules.list', 'name state fired missed nextAt errorCount'));
  transcript.note('misses', await list('missed.list', 'schedule first last count reason cause'));
  transcript.note('batches', await list('batches.list', 'name state counts total problemCount'));
  transcript.note('ran', rig.sandbox.read('ran.log').split('\n').sort());
  transcript.note('requests', sorted(rig.requests));
  const [handedOver] = (await rig.call('jobs.list', { search: 'handed-over' })).items;
  await transcript.commands(`logs ${handedOver.id}`);

  const missed = (await rig.call('missed.list', { schedule: 'catching-up' })).items.at(-1);
  await transcript.commands(`missed run ${missed.id} --latest 1 \n missed acknowledge --schedule hourly`);
  await transcript.commands(`missed acknowledge ${missed.id} \n missed acknowledge --all`);
  return transcript.observations;
}
