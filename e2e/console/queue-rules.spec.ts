import type { Locator, Page } from '@playwright/test';
import { HOUR, MINUTE } from '../../core/src/contract/index.ts';
import type { Queue } from '../../core/src/contract/index.ts';
import { expect, openScreen, test, until } from '../support/app.ts';
import { Bus } from '../support/bus.ts';
import { addRule, call, choose } from '../support/console.ts';
import { startLogind } from '../support/desktop-services.ts';
import { check, checkFit, narrow } from '../support/looks.ts';

const queueRow = (page: Page, name: string): Locator =>
  page.getByRole('table', { name: 'Queues' }).getByRole('row', { name: new RegExp(`^${name}`) });
const rulesOf = (page: Page, name: string): Locator =>
  page.getByRole('button', { name: `Edit the rules of ${name}` });
const field = (page: Page, name: string): Locator =>
  page.getByRole('dialog').getByLabel(name, { exact: true });

async function stored(page: Page, name: string): Promise<Queue | undefined> {
  return (await call(page, 'queues.list', {})).find((queue) => queue.name === name);
}

async function save(page: Page): Promise<void> {
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
}

const clockIn = (ms: number): string => new Date(Date.now() + ms).toTimeString().slice(0, 5);

test('a queue’s rules are written by keyboard alone, and read the same in the list', async ({ launch }) => {
  const { page } = await launch('Queues');
  const { keyboard } = page;
  async function tabTo(name: string): Promise<void> {
    await keyboard.press('Tab');
    await expect(field(page, name)).toBeFocused();
  }
  await choose(page, 'New queue');
  await expect(field(page, 'Name')).toBeFocused();
  await keyboard.type('nights');
  await tabTo('When it runs');
  await keyboard.press('ArrowDown');
  await tabTo('Time away');
  await keyboard.type('90m');
  await tabTo('In which hours');
  await keyboard.press('ArrowDown');
  await tabTo('Hours');
  await keyboard.type('weekdays 7pm to 7am');
  await tabTo('Slots');
  await keyboard.type('2');
  await tabTo('When I return or the hours close');
  await keyboard.press('ArrowDown');

  await keyboard.press('Tab');
  await keyboard.press('Enter');
  await expect(page.getByRole('menuitem', { name: 'More hours' })).toBeFocused();
  await keyboard.press('Enter');
  await expect(field(page, 'Hours 2')).toBeFocused();
  await keyboard.type('sat');
  await keyboard.press('Enter');

  const rules = rulesOf(page, 'nights');
  await expect(rules).toHaveText(
    'Run jobs when I have been away for 1 hour 30 min, only during Mon-Fri 19:00-07:00 and Sat (Pacific/Kiritimati), 2 at a time. When I return or the hours close, let them finish.',
  );
  expect(await stored(page, 'nights')).toMatchObject({
    when: 'idle',
    idleAfterMs: 90 * MINUTE,
    hours: ['Mon-Fri 19:00-07:00', 'Sat'],
    concurrency: 2,
    onReturn: 'finish',
  });

  await rules.press('Enter');
  await expect(field(page, 'When it runs')).toBeFocused();
  await field(page, 'Remove hours 1').press('Enter');
  await expect(field(page, 'Hours')).toBeFocused();
  await keyboard.press('Enter');
  await expect(rules).toContainText('only during Sat (Pacific/Kiritimati), 2 at a time');
  await expect(rules).toBeFocused();
});

test('further rules are added and removed, and a mistake names its cause and its fix', async ({ launch }) => {
  test.slow();
  const app = await launch('Queues');
  const { page } = app;
  await narrow(app);
  await rulesOf(page, 'idle').getByText('5 min').click();
  await expect(field(page, 'Time away')).toBeFocused();
  await expect(field(page, 'Time away')).toHaveAccessibleDescription(/no keyboard or pointer input/);
  await page.keyboard.type('10');
  await field(page, 'In which hours').selectOption('only during');
  await field(page, 'Hours').fill('Mon-Fry 19:00-07:00');
  const extras = [
    'Run anyway after a long wait',
    'Run during a film or a call',
    'Only on mains power',
    'Keep the machine awake',
  ];
  for (const name of extras) await addRule(page, name);
  await page.keyboard.press('Control+Enter');
  await expect(field(page, 'Time away')).toBeFocused();
  await expect(field(page, 'Time away')).toHaveAccessibleDescription(/"10" has no unit\. Write a duration/);
  await expect(field(page, 'Hours')).toHaveAccessibleDescription(
    /"fry" is not a day of the week\. Write them like/,
  );
  await check(page, 'Rules with mistakes');

  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Go back' }).click();
  await field(page, 'Time away').fill('10 min');
  await field(page, 'Hours').fill('Mon-Fri 19:00-07:00 '.repeat(9));
  await checkFit(page, 'Very long hours');
  await field(page, 'Hours').fill('Mon-Fri 19:00-07:00');
  await save(page);
  const on = { maxWaitMs: 24 * HOUR, ignoreInhibitors: true, onAc: true, keepAwake: true };
  expect(await stored(page, 'idle')).toMatchObject({ ...on, hours: ['Mon-Fri 19:00-07:00'] });
  await check(page, 'Long rules in the list');

  await rulesOf(page, 'idle').press('Enter');
  for (const name of extras) await field(page, `Remove the rule: ${name}`).click();
  await expect(page.getByRole('button', { name: 'Add a rule' })).toBeFocused();
  await field(page, 'In which hours').selectOption('at any hour');
  await save(page);
  const off = { maxWaitMs: null, ignoreInhibitors: false, onAc: false, keepAwake: false };
  expect(await stored(page, 'idle')).toMatchObject({ ...off, hours: [] });
});

test('an edit keeps what it does not show, and never undoes a change unseen', async ({ launch, sandbox }) => {
  const { page } = await launch('Queues');
  const set = (...flags: string[]): Promise<unknown> => sandbox.json('queue', 'set', 'scans', ...flags);
  await set('--when', 'manual', '--hours', 'Sun', '--max-wait', '1d 1ms', '--on-ac', '--ignore-inhibitors');
  await rulesOf(page, 'scans').press('Enter');
  await field(page, 'Slots').fill('2');
  await set('--concurrency', '3', '--idle-after', '7m');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText(/Changed elsewhere.*: Slots\..*3 at a time/);
  expect(await stored(page, 'scans')).toMatchObject({ concurrency: 3 });
  await expect(page.getByRole('alert')).toBeFocused();
  await expect(page.getByRole('button', { name: 'Save', exact: true })).toBeDisabled();
  await field(page, 'When it runs').selectOption('idle');
  await page.getByRole('button', { name: 'Save anyway' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(await stored(page, 'scans')).toMatchObject({
    when: 'idle',
    concurrency: 2,
    idleAfterMs: 7 * MINUTE,
    hours: ['Sun'],
    maxWaitMs: 24 * HOUR + 1,
    onAc: true,
    ignoreInhibitors: true,
  });

  await rulesOf(page, 'scans').press('Enter');
  await sandbox.json('queue', 'remove', 'scans');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('alert')).toContainText('The queue "scans" has been removed.');
  expect(await stored(page, 'scans')).toBeUndefined();
});

test('hours that close pause a run, and the queue, the job and its batch say until when', async ({
  launch,
  sandbox,
}) => {
  const { page } = await launch('Queues');
  const opening = clockIn(3 * HOUR);
  const closed = `${opening}-${clockIn(4 * HOUR)}`;
  const closing = clockIn(2 * HOUR);
  const queue = queueRow(page, 'nights');
  async function setHours(hours: string): Promise<void> {
    await rulesOf(page, 'nights').press('Enter');
    await field(page, 'Hours').fill(hours);
    await save(page);
  }
  await sandbox.json('queue', 'set', 'nights', '--hours', closed);
  await expect(queue).toContainText(new RegExp(`Nothing to run; its hours open [^;]*${opening}`));

  const open = `${clockIn(-HOUR)}-${closing}`;
  await setHours(open);
  await expect(queue).toContainText(new RegExp(`its hours close [^;]*${closing}`));
  sandbox.write('photos/a.raw');
  await sandbox.json(
    'each',
    'photos',
    '--name',
    'Photos',
    '--queue',
    'nights',
    '--',
    `${until(sandbox.path('go'))}; wc {}`,
  );
  const job = page.getByRole('grid').getByRole('row', { name: /a\.raw/ });
  await expect(job).toContainText('Running');

  await setHours(closed);
  const why = new RegExp(`aiting for the hours of "nights" to open.* at ${opening}`);
  await expect(page.getByRole('contentinfo')).toContainText(why);
  await expect(queue).toContainText(new RegExp(`Opens.* at ${opening}`));
  await expect(job).toContainText(new RegExp(`Paused.*Its queue opens.* at ${opening}`));
  await choose(page, 'Photos');
  await expect(page.getByRole('region', { name: 'About the batch' })).toContainText(why);

  await choose(page, 'Queues');
  await setHours(open);
  sandbox.write('go');
  await expect(job).toContainText('Succeeded');
});

test('the editor says how long the hours last and when they next open, and warns of doubtful ones', async ({
  launch,
}) => {
  const { page } = await launch('Queues');
  const preview = page.getByRole('region', { name: 'Preview of the hours' });
  const saveButton = page.getByRole('button', { name: 'Save' });
  await rulesOf(page, 'default').press('Enter');
  await field(page, 'In which hours').selectOption('only during');
  await field(page, 'Hours').fill('9:00-5:00');
  await expect(preview).toContainText('09:00-05:00 lasts 20 hours, until 05:00 the next day.');
  await expect(preview).toContainText('Did you mean 09:00-17:00 or 21:00-05:00?');
  await field(page, 'Hours').fill('9:00-17:00');
  await expect(preview).not.toContainText('Did you mean');
  await saveButton.hover();
  const place = await saveButton.boundingBox();
  await field(page, 'Hours').fill('9:00-');
  await expect(preview).toHaveText('Waiting for days, times or both.');
  expect(await saveButton.boundingBox()).toEqual(place);

  const [opening, closing] = [clockIn(3 * HOUR), clockIn(4 * HOUR)];
  await field(page, 'Hours').fill(`${opening}-${closing}`);
  await expect(preview).toContainText(new RegExp(`Next open from .*${opening} until .*${closing}`));
  await field(page, 'Hours').fill(`${closing}-${opening}`);
  await expect(preview).toContainText(new RegExp(`Open now, until .*${opening}`));
  await field(page, 'Hours').fill('daily');
  await expect(preview).toContainText('These hours never close.');
});

test('a film holds an idle queue and pauses its job, and the console names the player', async ({
  launch,
  sandbox,
}) => {
  const bus = await Bus.start(sandbox, 'system');
  const logind = await startLogind(bus);
  await sandbox.json('queue', 'set', 'idle', '--idle-after', '1s');
  const { page } = await launch('Queues');
  await sandbox.json(
    'add',
    '--queue',
    'idle',
    '--name',
    'Nightly backup',
    '--',
    `echo 9/100 photos > "$LULL_PROGRESS"; ${until('go')}`,
  );
  await page.getByRole('row', { name: /Nightly backup/ }).click();
  const inspector = page.getByRole('complementary', { name: 'Job inspector' });
  await expect(inspector).toContainText('9 of 100: photos');

  await logind.inhibitIdle('Firefox', 'Playing video');
  const why = 'Waiting for a lull: Firefox (Playing video) is keeping the screen on';
  await expect(inspector).toContainText(/Paused.*Firefox.*9 of 100: photos/);
  await expect(queueRow(page, 'idle')).toContainText(why);
  await check(page, 'Held by a film');
  await openScreen(page, 'System');
  await expect(page.getByRole('region', { name: 'Idle time and power' })).toContainText(
    /No keyboard or pointer input for .*Screen kept on byFirefox/,
  );
  await expect(page.getByRole('region', { name: 'Sources of readings' })).toContainText(
    'Films and callsFrom logind',
  );
});
