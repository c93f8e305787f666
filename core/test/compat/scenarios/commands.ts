import { cpSync } from 'node:fs';
import { fieldsOf } from '../support/differences.ts';
import { fixturePath } from '../support/releases.ts';
import type { Json, Rig } from '../support/rig.ts';
import { Transcript, type Observations } from '../support/transcript.ts';
import { writeUserFiles } from './user-files.ts';

const JOB_FLAGS = `--name flags --queue default --priority high --attempts 3 --backoff 2h --timeout 1m --on-crash fail --env COLOR=red --env LANG --env-file secrets.env --needs path:. --needs 'check:test -d .'`;
const VARIABLES = `'env | grep -E "^LULL_(JOB_ID|ATTEMPT|HOME|FILE.*)=" | sort; echo $LULL_SCHEDULED_FOR; test -n "$LULL_RUN" && echo kept > "$LULL_CARRY"'`;

/** The commands that need no engine, with every flag, and typical refusals. */
export async function commands(rig: Rig, release: string): Promise<Observations> {
  const transcript = new Transcript(rig);
  rig.setClock(Date.parse('2027-03-01T09:20:00Z'));
  writeUserFiles(rig);
  cpSync(fixturePath(release, 'examples'), rig.sandbox.path('examples'), { recursive: true });

  // One slot, so that jobs end and create others in the same order every time.
  await transcript.commands(`
    status
    settings
    notices set
    queue list
    queue set default --concurrency 1
    queue set plain
    queue set all --concurrency 2 --when idle --on-ac --keep-awake --idle-after 90s --on-return interrupt --max-wait 1h30m --ahead 5
    queue set all --when manual --no-on-ac --no-keep-awake --max-wait none --remote none
    queue pause all
    queue resume all
    queue remove plain
    queue history
    add -- ${VARIABLES}
    add ${JOB_FLAGS} --cwd photos --shell /bin/sh --stdin hello -- 'cat; echo " $COLOR $TOKEN $PWD"'
    add -- sh -c 'echo out; echo err >&2; exit 7'
    add --http ${rig.url}/get
    add --http ${rig.url}/put --method PUT --header 'X-Token: \${TOKEN}' --body hello --env-file secrets.env
    add --http ${rig.url}/missing --body hello
    add --in '2 days' --key later -- echo one
    add --at 18:00 --key later -- echo two
    add --at '2027-03-05 18:00' --key later --merge keep -- echo three
    add --in 1h --key later --merge independent --needs ac --needs online -- echo four
    add --attempts 2 -- no-such-program at all
    cancel 8
    drain --queue default --max-jobs 1 --for 10m
    drain
    ${[1, 2, 3, 4, 5, 6, 7, 8, 9].map((id) => `show ${id}`).join('\n')}
    logs 1
    logs 2 --follow
    logs 3 --run 1
    wait 1 2
    wait 1 3
    retry 3
    cancel 3 7
    jobs --limit 2
    jobs --all --queue default --state failed
    jobs --search flags
    pause --for 2h
    resume`);
  transcript.note('requests', rig.requests.splice(0));

  await transcript.commands(`
    each photos --glob *.jpg --exclude skip --dry-run -- echo {} {dir} {name} {stem} {rel}
    each photos --name one --glob c.jpg --try -- ${VARIABLES}
    each photos --name photos --glob *.jpg --exclude skip --exclude 2026 --hidden -- test {stem} != bad
    drain
    batch show photos
    jobs --batch photos
    batch retry photos
    batch pause photos
    batch resume photos
    batch cancel photos
    each photos --glob *.txt --again --watch --queue all -- true {}
    batch list --search photos
    add --batch photos --queue all
    logs 10
    schedule add plain '0 * * * *' -- ${VARIABLES}
    schedule add flags '30 2 * * mon-fri' --tz Asia/Tokyo --catch-up all --window 2d --catch-up-max 2 --overlap allow --jitter 5m --alert-after 48h ${JOB_FLAGS} -- echo flags
    schedule edit flags --cron @daily --tz none --jitter none --alert-after none --needs none --attempts 4
    schedule add request @reboot --http ${rig.url}/hook --method POST --header 'X-Token: abc' --body hello
    schedule edit request --workflow wait.yaml
    schedule edit request --batch photos
    schedule edit request -- echo again
    schedule show flags
    schedule pause flags
    schedule resume flags
    schedule backfill plain --from 2027-02-27 --to 2027-02-27 --dry-run
    schedule backfill plain --from 2027-02-28T10:00Z --to 2027-02-28T10:00Z
    drain --queue default
    logs 17
    schedule run plain
    jobs --schedule plain
    schedule remove request
    schedule next '0 0 L * *'
    schedule next '30 2 * * *' --tz Europe/Paris --after 2027-03-27T00:00Z --count 3
    schedule import system-crontab --system --dry-run
    schedule import crontab
    schedule list --search echo
    apply lull.yaml --dry-run
    apply lull.yaml --adopt
    apply lull.yaml
    schedule show every-key
    schedule show ping
    export
    workflow start examples/approved-archive.yaml --dry-run
    workflow start examples/disk-report.json --dry-run
    workflow start every-key.yaml`);
  // How many steps one drain runs depends on whether they start within the same millisecond, so these are not compared.
  await rig.must('drain --queue default\n'.repeat(5));
  await transcript.commands(`
    logs 23
    workflow show 1
    workflow pause 1
    workflow signal 1 approved --data yes
    workflow resume 1
    workflow cancel 1
    workflow events 1 --run 1
    workflow start fail.json
    drain --queue default
    workflow list --state failed --search fail
    workflow retry 2
    add --workflow wait.yaml --queue all
    workflow purge
    batch remove photos
    batch cancel photos-2
    batch remove photos-2`);
  transcript.note('requests of steps', rig.requests.splice(0));

  await transcript.commands(`
    notices set --webhook ${rig.url}/notice --command 'test -n "$LULL_NOTICE_TITLE" -a -n "$LULL_NOTICE_BODY" && cat > ${rig.sandbox.path('notice.json')}' --desktop off
    notices test
    drain --queue default
    notices --mark-read
    notices set --webhook none --command none --desktop on
    recover
    recoveries
    workers
    settings --keep-for 90d --keep-jobs 5000 --keep-backups 14
    backup copy.db
    backups
    stop
    status`);
  transcript.note('the notice of the webhook', JSON.parse(rig.requests[0]?.body ?? 'null'));
  transcript.note('the notice of the command', JSON.parse(rig.sandbox.read('notice.json') || 'null'));
  await transcript.commands('jobs --limit 1', ([job]) => job.state);
  const checksOf = ({ ok, checks }: Json) => ({
    ok,
    checks: Object.fromEntries(checks.map((check: Json) => [check.name, fieldsOf(check)])),
  });
  await transcript.commands('doctor', checksOf);
  await transcript.commands('restore copy.db \n restore --resume \n restore --empty', fieldsOf);
  await transcript.commands('--version \n metrics', (json) => typeof json);

  rig.sandbox.write('bad.yaml', 'steps: []\nunknown: 1\n');
  rig.sandbox.write('damaged/catalog.db', 'This is not a database. '.repeat(100));
  await transcript.commands(`
    no-such-command
    jobs --no-such-flag
    jobs --state sleeping
    add
    add --queue nowhere -- true
    add --attempts 0 -- true
    add --in soon -- true
    add --in 1h --at 18:00 -- true
    add --needs luck -- true
    add --http ${rig.url} -- true
    add --http ${rig.url} --stdin text
    add --method PUT -- true
    add --name none --stdin none -- cat
    show 999
    logs 999
    cancel 999
    queue remove default
    each nowhere -- true
    batch show nothing
    schedule add bad '61 * * * *' -- true
    schedule add twice @daily -- true
    schedule add twice @daily -- true
    schedule show nothing
    missed run 999
    workflow start bad.yaml
    workflow show 999
    apply bad.yaml
    restore bad.yaml
    worker --queue videos
    --home damaged jobs`);
  return transcript.observations;
}
