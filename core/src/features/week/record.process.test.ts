import { existsSync, readFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { startWithSensors, type HostedWithSensors } from '../../../test/idle.ts';
import { createScheduled } from '../../../test/scheduled.ts';
import type { Sandbox } from '../../../test/sandbox.ts';
import { START } from '../../../test/world.ts';
import { catalogFile } from '../../catalog/backup-files.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../contract/index.ts';

/** The stored letters without the unrecorded ends, a run of more than nine as `z×12`. */
function stored({ home }: Sandbox): string {
  const db = new Database(catalogFile(home), { readonly: true });
  const days = db.prepare('SELECT steps FROM week_days ORDER BY day').pluck().all();
  db.close();
  const letters = days.join('').replace(/^\.+|\.+$/g, '');
  return letters.replace(/(.)\1{9,}/g, (run, letter) => ` ${letter}×${run.length} `).trim();
}

const recorded = async ({ call }: HostedWithSensors): Promise<number> =>
  (await call('week.get', {})).history.recordedMs;

async function sleep({ clock }: HostedWithSensors, ms: number): Promise<void> {
  clock.jump(ms - 15 * SECOND);
  await clock.advance(15 * SECOND);
}

test('each step is recorded with one reading: in use, idle, under a film, locked, unknown, asleep and off', async () => {
  const hosted = await startWithSensors();
  const { clock, readings, sandbox, host } = hosted;
  const step = () => clock.advance(5 * MINUTE);
  readings.inputAt = START + 1;
  await step();
  await step();
  readings.desktop = { inhibitors: [{ who: 'A film', why: null }] };
  await step();
  readings.locked = true;
  await step();
  Object.assign(readings, { locked: false, source: 'cpu' });
  await step();
  expect([stored(sandbox), readings.probes]).toEqual(['uiuir', 5]);

  await sleep(hosted, 2 * HOUR);
  await step();
  await host.stop('leave');
  await startWithSensors(clock.now() + HOUR, sandbox);
  expect(stored(sandbox)).toBe('uiuirr z×23 rr o×11');
});

test('an engine that finds no record fills in the past from when Lull ran', async () => {
  const { sandbox, tickUntil, jumpTo, runtime, clock } = await createScheduled('07:30');
  await tickUntil('07:44');
  jumpTo('2027-03-10T07:00');
  await tickUntil('2027-03-10T07:04');
  await runtime.close('wait');
  const { call } = await startWithSensors(clock.now() + 26 * MINUTE, sandbox);
  expect(stored(sandbox)).toBe('rrr z×2295 rooooo');
  expect(await call('rehearsal.get', { cron: '0 2 * * *' })).toMatchObject({
    status: 'rehearsed',
    missed: 7,
  });
});

test('an erased record leaves the files, and no restart, wrong clock or setting brings it back', async () => {
  const hosted = await startWithSensors();
  const { call, sandbox, clock, host } = hosted;
  await sleep(hosted, 10 * DAY + MINUTE);
  const isInFiles = (): boolean =>
    ['', '-wal']
      .map((suffix) => catalogFile(sandbox.home) + suffix)
      .some((file) => existsSync(file) && readFileSync(file).includes('z'.repeat(20)));
  expect(isInFiles()).toBe(true);

  expect(await call('week.erase', {})).toEqual({ erasedMs: 10 * DAY });
  expect([await recorded(hosted), isInFiles()]).toEqual([0, false]);
  await call('settings.set', { recordWeek: false });
  await call('settings.set', { recordWeek: true });
  await host.stop('leave');

  const again = await startWithSensors(clock.now(), sandbox);
  expect([await recorded(again), stored(sandbox)]).toEqual([0, '']);
  await again.clock.advance(9 * MINUTE);
  expect(stored(sandbox)).toBe('i');
  await sleep(again, -DAY);
  expect(await recorded(again)).toBe(0);
});

test('while it is off nothing is read or stored, and that time is not filled in afterwards', async () => {
  const hosted = await startWithSensors();
  const { call, sandbox, clock, readings } = hosted;
  await clock.advance(5 * MINUTE);
  await call('settings.set', { recordWeek: false });
  await clock.advance(10 * MINUTE);
  await sleep(hosted, HOUR);
  expect([stored(sandbox), readings.probes, await recorded(hosted)]).toEqual(['i', 1, 5 * MINUTE]);
  await call('settings.set', { recordWeek: true });
  await clock.advance(10 * MINUTE);
  expect(stored(sandbox)).toBe('i .×15 i');
});

test.each([-57 * 365 * DAY, -3 * DAY, 3 * DAY, 8 * 365 * DAY])(
  'a clock that is wrong by %i ms for a while costs nothing that was recorded',
  async (errorMs) => {
    const hosted = await startWithSensors();
    const { clock, sandbox } = hosted;
    await clock.advance(15 * MINUTE);
    await sleep(hosted, errorMs);
    await clock.advance(11 * MINUTE);
    await sleep(hosted, -errorMs);
    hosted.readings.inputAt = Infinity;
    await clock.advance(14 * MINUTE);
    const db = new Database(catalogFile(sandbox.home), { readonly: true });
    const today = `SELECT substr(steps, 9 * 12 + 1, 8) FROM week_days WHERE day = ${Math.floor(START / DAY)}`;
    expect(db.prepare(today).pluck().get()).toMatch(/^iii..uuu$/);
    db.close();
  },
);

test('days older than 30 are removed', async () => {
  const hosted = await startWithSensors();
  for (let days = 0; days < 40; days += 5) await sleep(hosted, 5 * DAY);
  await hosted.clock.advance(10 * MINUTE);
  const db = new Database(catalogFile(hosted.sandbox.home), { readonly: true });
  expect(db.prepare('SELECT count(*) FROM week_days').pluck().get()).toBe(31);
  db.close();
  expect(await recorded(hosted)).toBe(28 * DAY);
});
