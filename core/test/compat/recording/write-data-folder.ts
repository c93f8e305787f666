import { readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { pack, replaceInCatalogs, startRedis, type Snapshot } from '../support/archives.ts';
import { HOUR, hourlyCron, runApp } from '../support/declaring.ts';
import { stop, waitFor, type Rig } from '../support/rig.ts';

/** A shell line that records its run, so that a test can tell work that was lost or done twice. */
const logs = (what: string): string => `echo ${what} >> "$LULL_HOME/../work/ran.log"`;

function writeFiles({ sandbox }: Rig, cron: string): void {
  for (const folder of ['half', 'held', 'feeding', 'passes', 'spoiled']) {
    // A batch compares times of change, and tar keeps only whole seconds.
    for (const name of ['a', 'b', 'c', 'd'])
      utimesSync(sandbox.write(`${folder}/${name}.txt`, name), 1e9, 1e9);
  }
  symlinkSync('nowhere', sandbox.path('half/dangling.txt'));
  symlinkSync('../held', sandbox.path('half/linked'));
  sandbox.write('secrets.env', 'TOKEN=swordfish\n');
  sandbox.write('crontab', `COLOR=red\n${cron} ${logs('imported $COLOR')}\n`);
  const configured = {
    cron,
    run: logs('configured $COLOR'),
    queue: 'heavy',
    env: { COLOR: 'blue' },
    attempts: 3,
  };
  sandbox.write(
    'lull.json',
    JSON.stringify({ queues: { heavy: { concurrency: 2 } }, schedules: { configured } }),
  );

  const go = { wait: { signal: 'go' } };
  const middles = {
    sleeping: [{ sleep: '12h' }],
    waiting: [{ parallel: [go, { run: logs('waiting beside') }] }],
    paused: [],
    failing: [{ run: 'test -e arrived' }],
    overdue: [{ wait: { signal: 'never' } }],
    repeating: [],
    'by-job': [go],
    'by-delayed-job': [],
    'by-schedule': [go],
  };
  const extras: Record<string, object> = {
    overdue: { deadline: '12h' },
    repeating: { repeat: { after: '12h' } },
  };
  for (const [name, middle] of Object.entries(middles)) {
    const first = { name: 'first', run: `${logs(`${name} first`)}; echo 41 > "$LULL_OUTPUT"` };
    const last = { name: 'last', run: logs(`${name} last $(cat "$LULL_STEPS") $LULL_SCHEDULED_FOR`) };
    sandbox.write(`${name}.json`, JSON.stringify({ name, steps: [first, ...middle, last], ...extras[name] }));
  }
}

async function addSchedules(rig: Rig, at: number): Promise<void> {
  const cron = hourlyCron(at);
  await rig.must(`
    settings --keep-backups 0 --keep-for 90d
    queue set later --when manual
    queue set machine
    queue pause machine
    each passes --name passes -- '${logs('passes {name}')}'
    schedule add hourly '${cron}' --env-file secrets.env --priority high -- '${logs('hourly $LULL_SCHEDULED_FOR $TOKEN')}'
    schedule add catching-up '${cron}' --catch-up all --catch-up-max 2 --tz UTC -- '${logs('catching-up $LULL_SCHEDULED_FOR')}'
    schedule add boot @reboot -- '${logs('boot')}'
    schedule add flow '${cron}' --overlap queue --workflow by-schedule.json
    schedule add pass '${cron}' --batch passes
    schedule add mounted '${cron}' --needs path:arrived --alert-after 1h -- '${logs('mounted $LULL_SCHEDULED_FOR')}'
    schedule add ping '${cron}' --http ${rig.url}/ping --header 'X-Token: \${TOKEN}' --env-file secrets.env --body hello
    schedule import crontab
    apply lull.json`);
  await runApp(rig, at, 'declare');
  const engine = await rig.serve();
  await rig.until('batches.get', { name: 'passes' }, { state: 'finished' });
  await stop(engine);
}

async function addWork(rig: Rig, redisUrl: string): Promise<void> {
  await rig.must(`
    add --name succeeded -- 'echo out; echo err >&2; echo kept > "$LULL_CARRY"'
    add --name failed -- 'echo broken; exit 3'
    add --name retrying --attempts 3 --backoff 6h -- '${logs('retrying $LULL_ATTEMPT $(cat "$LULL_CARRY")')}; echo 1 > "$LULL_CARRY"; test $LULL_ATTEMPT = 2'
    add --name delayed --in 12h --stdin input --shell /bin/sh --timeout 1m -- '${logs('delayed $(cat)')}'
    add --name next-month --in 30d -- '${logs('next-month')}'
    add --name keyed --key sync --in 2d -- '${logs('keyed old')}'
    add --name request --in 12h --http ${rig.url}/delayed --method PUT --body hello
    add --name needs-path --needs path:arrived -- '${logs('needs-path')}'
    add --name needs-check --needs 'check:test -e arrived' -- '${logs('needs-check')}'
    add --name needs-host --in 12h --needs online:${new URL(rig.url).host} -- '${logs('needs-host')}'
    add --name needs-ac --queue machine --needs ac -- true
    add --name needs-online --queue machine --needs online -- true
    add --name by-job --workflow by-job.json
    add --name by-delayed-job --in 12h --workflow by-delayed-job.json
    workflow start paused.json
    workflow pause 1
    ${['sleeping', 'waiting', 'failing', 'overdue', 'repeating'].map((name) => `workflow start ${name}.json`).join('\n')}
    each half --name half --queue later -- '${logs('half {name}')}'
    each held --name held -- '${logs('held {name}')}'
    batch pause held
    queue set far --remote ${redisUrl}`);
}

/** What an engine does while it is up. The clock is the real one, since a batch compares it with a file's birth. */
async function runEngine(rig: Rig, redisUrl: string): Promise<void> {
  const engine = await rig.serve();
  const worker = rig.spawn(`worker --remote ${redisUrl} --queue far --name nas`);
  await rig.must(`
    drain --queue later --max-jobs 2
    each feeding --name feeding --watch -- cp -p {} {dir}/{stem}-copy.txt
    add --name served --queue far --cwd / -- echo served`);
  await rig.until('batches.get', { name: 'feeding' }, { state: 'paused' });
  await rig.until('jobs.count', { queue: 'far' }, { succeeded: 1 });
  await stop(worker);
  await rig.until('notices.list', {}, { unread: 1 });

  // A signed job cannot be rewritten, so these name no folder of the sandbox.
  const [, cancelled] = await rig.must(`
    add --name handed-over --queue far --cwd / -- echo from afar
    add --name cancelled --in 1h -- true
    each spoiled --name spoiled -- test {stem} != b`);
  await rig.call('jobs.cancel', { ids: [cancelled.id] });
  await rig.until('jobs.count', { queue: 'far' }, { running: 1 });
  await rig.until('batches.get', { name: 'spoiled' }, { state: 'finished' });
  await rig.call('settings.set', { keepBackups: 7 });
  await waitFor('the daily backup', async () => (await rig.call('backups.list')).length > 0);
  // The batch's end is noted within 3 s, and stays unsent since notices are 30 s apart.
  await setTimeout(4000);
  await stop(engine);
}

/** Has the release leave a data folder with every kind of work under way, and packs it. */
export async function writeDataFolder(rig: Rig, archive: string): Promise<void> {
  const { root, home } = rig.sandbox;
  const at = Date.now();
  const { url } = await startRedis(rig);
  writeFiles(rig, hourlyCron(at));

  rig.setClock(at - 5 * HOUR);
  await addSchedules(rig, at);
  rig.setClock(Date.now());
  await addWork(rig, url);
  await runEngine(rig, url);
  // With no engine up, this failure and these misses stay unsent.
  rig.setClock(at + 2 * HOUR);
  await rig.must(
    `queue set unseen \n add --name failed-unseen --queue unseen -- false \n drain --queue unseen`,
  );
  await runApp(rig, at, 'tick');
  await waitFor('the keepers to exit', () => rig.sandbox.keepers().length === 0);

  const snapshot: Snapshot = { at, redis: {} };
  const redis = new Redis(url);
  for (const key of await redis.keys('*'))
    snapshot.redis[key] = (await redis.dumpBuffer(key)).toString('base64');
  await redis.quit();
  writeFileSync(join(root, 'snapshot.json'), JSON.stringify(snapshot));

  // With another boot id, the folder opens as after a reboot on every machine, this one included.
  const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
  replaceInCatalogs(home, [...rig.neutral, [boot, '00000000-0000-0000-0000-000000000000']]);
  rmSync(join(home, 'web-token'));
  pack(archive, root, 'data', 'work', 'snapshot.json');
}
