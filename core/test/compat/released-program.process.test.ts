import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { until } from '../sandbox.ts';
import { installProgram, startRedis } from './support/archives.ts';
import { CHECKOUT, RELEASES } from './support/releases.ts';
import { LONGEST_MS, Rig, stop, waitFor, type Json } from './support/rig.ts';

const hasFiles = ({ sandbox }: Rig, names: string) =>
  names.split(' ').every((name) => existsSync(sandbox.path(name)));

describe.each(RELEASES)('the processes of %s', { timeout: LONGEST_MS }, (release) => {
  test('commands under its keeper are adopted, with their output, exit code, carry and result', () =>
    Rig.with(CHECKOUT, async (rig) => {
      const { sandbox } = rig;
      const released = (rig.build = installProgram(rig, release));
      const step = `touch 5; ${until('go')}; echo 41 > "$LULL_OUTPUT"`;
      sandbox.write('flow.json', JSON.stringify({ steps: [{ run: step }, { run: 'cat "$LULL_STEPS"' }] }));
      sandbox.write('secrets.env', 'TOKEN=swordfish\n');
      await rig.must(`
        queue set default --concurrency 8
        add --env-file secrets.env -- 'echo before; touch 1; ${until('go')}; echo after $TOKEN; echo kept > "$LULL_CARRY"'
        add -- 'touch 2; ${until('go')}; exit 7'
        add -- 'trap "touch ended; exit" TERM; touch 3; ${until('never')}'
        add -- 'touch 4; ${until('between')}; echo unseen; echo > gone; exit 5'
        workflow start flow.json`);
      const old = await rig.serve();
      await waitFor('the commands to start', () => hasFiles(rig, '1 2 3 4 5'));
      await stop(old, 'SIGKILL');
      sandbox.write('between');
      await waitFor('a command to end with no engine up', () => sandbox.read('gone') !== '');
      const keepers = sandbox
        .processes()
        .filter(({ command }) => command.includes(`${released}/scripts/keeper`));
      expect(keepers).toHaveLength(1);

      rig.build = CHECKOUT;
      await rig.serve();
      await rig.until('jobs.get', { id: 4 }, { state: 'failed' });
      await rig.must('cancel 3');
      await rig.until('jobs.get', { id: 3 }, { state: 'cancelled' });
      sandbox.write('go');
      await rig.until('jobs.count', {}, { pending: 0, running: 0 });

      const jobs = await rig.must([1, 2, 3, 4, 5].map((id) => `show ${id}`).join('\n'));
      expect(jobs).toMatchObject([
        { state: 'succeeded', exitCode: 0, carry: 'kept\n' },
        { state: 'failed', exitCode: 7 },
        { state: 'cancelled' },
        { state: 'failed', exitCode: 5 },
        { state: 'succeeded', workflowId: 1 },
      ]);
      expect(jobs.map(({ runs }) => runs.length)).toEqual([1, 1, 1, 1, 1]);
      expect(jobs[0].journal.map(({ event }: Json) => event)).toContain('adopted');
      expect(hasFiles(rig, 'ended')).toBe(true);
      expect(await rig.must('logs 1 \n logs 4 \n logs 6')).toMatchObject([
        { output: 'before\nafter [hidden]\n' },
        { output: 'unseen\n' },
        { output: '{"step-1":41}' },
      ]);
    }));

  test('its worker runs the commands, requests, steps and batch files of this engine', () =>
    Rig.with(CHECKOUT, async (rig) => {
      const { sandbox } = rig;
      const { url } = await startRedis(rig);
      const steps = [
        { name: 'first', run: 'echo 41 > "$LULL_OUTPUT"', queue: 'far' },
        { name: 'post', http: { url: `${rig.url}/step`, bodyFrom: 'first' }, queue: 'far' },
        { run: 'echo $LULL_WORKFLOW_ID $(cat "$LULL_STEPS")', queue: 'far' },
      ];
      sandbox.write('flow.json', JSON.stringify({ steps }));
      sandbox.write('secrets.env', 'TOKEN=swordfish\n');
      sandbox.write('photos/a b.jpg');
      sandbox.write('mounted/a b.jpg', 'as the worker sees it');
      await rig.must(`
        queue set far --remote ${url}
        add --queue far --env COLOR=red --env-file secrets.env --stdin input --shell /bin/sh -- 'echo $LULL_JOB_ID $COLOR $TOKEN $(cat)'
        add --queue far --attempts 2 --backoff 1s -- 'cat "$LULL_CARRY"; echo from $LULL_ATTEMPT > "$LULL_CARRY"; exit 7'
        add --queue far --http ${rig.url}/put --method PUT --header 'X-Token: \${TOKEN}' --env-file secrets.env --body hello
        each photos --queue far -- 'echo {rel}; cat {}'
        add --queue far --timeout 1s -- sleep 600
        add --queue far -- 'trap "touch ended; exit" TERM; touch started; ${until('never')}'
        schedule add nightly @yearly --queue far -- 'echo $LULL_SCHEDULED_FOR'
        schedule backfill nightly --from 2020-01-01 --to 2020-01-01
        workflow start flow.json`);
      await rig.serve();
      rig.build = installProgram(rig, release);
      const map = `${sandbox.path('photos')}=${sandbox.path('mounted')}`;
      rig.spawn(`worker --remote ${url} --queue far --name nas --concurrency 4 --map ${map}`);
      rig.build = CHECKOUT;

      await waitFor('the command to start', () => hasFiles(rig, 'started'));
      await rig.must('cancel 6');
      await rig.until('jobs.count', {}, { pending: 0, running: 0 });
      await waitFor('the cancelled command to end', () => hasFiles(rig, 'ended'));

      const [jobs, [remote], batch, workflow] = await rig.must(
        'jobs \n workers \n batch show photos \n workflow show 1',
      );
      expect(
        jobs
          .reverse()
          .map(({ state }: Json) => state)
          .join(' '),
      ).toBe('succeeded failed succeeded succeeded failed cancelled succeeded succeeded succeeded succeeded');
      expect(jobs[1]).toMatchObject({ attempts: 2, exitCode: 7, worker: 'nas' });
      expect(remote).toMatchObject({ queue: 'far', refused: 0, workers: [{ name: 'nas', slots: 4 }] });
      expect(batch).toMatchObject({ state: 'finished', counts: { succeeded: 1 } });
      expect(workflow).toMatchObject({ state: 'succeeded' });
      expect(await rig.must('logs 1 \n logs 2 \n logs 4 \n logs 7 \n logs 10')).toMatchObject([
        { output: '1 red [hidden] input\n' },
        { output: 'from 1\n' },
        { output: 'a b.jpg\nas the worker sees it' },
        { output: '2020-01-01T00:00:00.000Z\n' },
        { output: '1 {"first":41,"post":{"answer":42}}\n' },
      ]);
      expect(rig.requests).toHaveLength(2);
      expect(rig.requests).toContainEqual(
        expect.objectContaining({ method: 'PUT', token: 'swordfish', body: 'hello' }),
      );
      expect(rig.requests).toContainEqual(
        expect.objectContaining({ method: 'POST', url: '/step', body: '41' }),
      );
    }));

  test('its worker is given no job with an option that it would drop, and the job says what it waits for', () =>
    Rig.with(CHECKOUT, async (rig) => {
      const { url } = await startRedis(rig);
      await rig.must(`
        queue set far --remote ${url}
        add --queue far --priority high --pipefail -- 'false | cat'
        add --queue far --priority high --errexit -- 'false; true'
        add --queue far --no-pipefail -- 'false | cat'`);
      await rig.serve();
      rig.build = installProgram(rig, release);
      rig.spawn(`worker --remote ${url} --queue far --name old`);
      rig.build = CHECKOUT;
      await rig.until('jobs.get', { id: 3 }, { state: 'succeeded', worker: 'old' });
      await rig.until(
        'jobs.get',
        { id: 1 },
        { waitingFor: 'a worker with a newer Lull, which knows pipefail' },
      );
      expect(await rig.must('workers')).toMatchObject([[{ refused: 0, workers: [{ outdated: true }] }]]);

      rig.spawn(`worker --remote ${url} --queue far --name new`);
      for (const id of [1, 2]) await rig.until('jobs.get', { id }, { state: 'failed', worker: 'new' });
    }));
});
