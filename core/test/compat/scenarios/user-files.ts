import type { Rig } from '../support/rig.ts';

const JOB_KEYS = `queue: default, priority: low, attempts: 2, backoff: 5s, timeout: 1m, onCrash: fail,
      env: { COLOR: red }, envFile: ../secrets.env, needs: ['path:.']`;

/** Writes a folder of photos, a crontab, and a config and a workflow that use every key. */
export function writeUserFiles({ sandbox, url }: Rig): void {
  for (const name of ['a.jpg', 'bad.jpg', '2026/c.JPG', '.hidden.jpg', 'skip/d.jpg', 'notes.txt'])
    sandbox.write(`photos/${name}`, name);
  sandbox.write('secrets.env', 'export TOKEN=swordfish # a comment\n');
  sandbox.write('crontab', 'MAILTO=me\nCOLOR=red\n30 4 * * 1 echo weekly%input\n@reboot echo up\n');
  sandbox.write('system-crontab', '15 3 * * * root echo nightly\n');
  sandbox.write('wait.yaml', 'name: wait\nsteps:\n  - wait: { signal: go }\n');
  sandbox.write('fail.json', '{ "name": "fail", "steps": [{ "run": "exit 4" }] }');
  sandbox.write(
    'every-key.yaml',
    `name: every-key
deadline: 2d
steps:
  - { name: first, run: 'cat > "$LULL_OUTPUT"', cwd: photos, shell: /bin/sh, stdin: '{"n":1}',
      ${JOB_KEYS} }
  - { name: post, http: { url: '${url}/step', method: PUT, headers: { X-Token: abc }, bodyFrom: first } }
  - http: { url: '${url}/json', body: { a: 1 } }
  - http: ${url}/plain
  - name: last
    run: [sh, -c, 'cat "$LULL_STEPS"; env | grep -E "^LULL_(WORKFLOW_ID|OUTPUT|STEPS)=" | cut -d/ -f1 | sort']
  - parallel:
      - sleep: 3h
      - sleep: { until: '18:00' }
      - steps: [{ wait: { signal: approved, timeout: 1d } }, { run: 'true' }]
repeat: { after: 7d }
`,
  );
  sandbox.write(
    'lull.yaml',
    `queues:
  heavy: { when: idle, concurrency: 2, idleAfter: 10m, onReturn: finish, maxWait: 24h, onAc: true,
    keepAwake: true, ahead: 50, paused: true }
schedules:
  every-key: { cron: '0 2 * * *', run: 'echo backup', name: Backup, cwd: photos, shell: /bin/sh, stdin: text,
      tz: Europe/Paris, catchUp: all, window: 2d, catchUpMax: 3, overlap: skip, jitter: 5m, alertAfter: 48h,
      paused: true, ${JOB_KEYS} }
  words: { cron: '@weekly', run: [echo, two words], queue: heavy }
  ping: { cron: '@daily', http: { url: '${url}/ping', method: POST, headers: { X-Token: abc }, body: hello } }
  flow: { cron: '@monthly', workflow: wait.yaml }
  pass: { cron: '@yearly', batch: photos }
`,
  );
}
