import { globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { startReceiver } from '../../core/test/chat-services.ts';
import type { Sandbox } from '../../core/test/sandbox.ts';
import { expect, openScreen, test } from './app.ts';
import { choose, visit } from './console.ts';
import { LONG } from './dialog-world.ts';

const SOURCES = join(import.meta.dirname, '../../renderer/src');

/** Those that only pass a caller's title on to a dialog. Each of their callers counts instead. */
const WRAPPERS = ['ui/dialog.tsx', 'ui/confirm-removal.tsx', 'features/settings/file-dialog.tsx'];
const DIALOG_TAG = /<(?:Dialog|Confirm|ConfirmRemoval|FileDialog|AriaDialog|Modal|dialog)[\s>]/g;

/** The console's source files, each once for every dialog that it renders. */
export function findDialogSources(): string[] {
  return globSync('**/*.tsx', { cwd: SOURCES })
    .filter((file) => !WRAPPERS.includes(file))
    .flatMap((file) => (readFileSync(join(SOURCES, file), 'utf8').match(DIALOG_TAG) ?? []).map(() => file))
    .toSorted();
}

type Step = (page: Page, sandbox: Sandbox) => Promise<unknown>;

/** The topmost dialog, or else the page. */
const front = (page: Page): Locator => page.locator('body, [role$=dialog]').last();

const screen =
  (name: string): Step =>
  (page) =>
    openScreen(page, name);
const pageOf =
  (name: string): Step =>
  (page) =>
    visit(page, name);
const command =
  (title: string): Step =>
  (page) =>
    choose(page, title);
const press =
  (name: string | RegExp): Step =>
  (page) =>
    front(page).getByRole('button', { name }).first().click();
const type =
  (name: string, text: string): Step =>
  (page, { work }) =>
    front(page).getByRole('textbox', { name, exact: true }).fill(text.replace('$PWD', work));
const see =
  (text: string | RegExp): Step =>
  (page) =>
    expect(front(page)).toContainText(text);
const pick =
  (name: string): Step =>
  (page) =>
    page.getByRole('menuitem', { name }).click();
const menu = (of: string, item: string): Step[] => [press(`Actions for ${of}`), pick(item)];
const pageMenu = (of: string, item: string): Step[] => [pageOf(of), ...menu(of, item)];
const inInspector =
  (name: string): Step =>
  (page) =>
    page.getByRole('complementary', { name: 'Job inspector' }).getByRole('button', { name }).click();
const lull =
  (...args: string[]): Step =>
  (_, sandbox) =>
    sandbox.json(...args);

const failSpecs: Step = (page) =>
  page.route('**/api/jobs.spec', (route) =>
    route.fulfill({ json: { error: { code: 'not-found', message: 'There is no such job.' } } }),
  );
const tick =
  (name: string): Step =>
  (page) =>
    page.getByRole('checkbox', { name }).check();
const replaceSchedule: Step = async (page, sandbox) => {
  const { stdout } = await sandbox.lull('export', '--batches');
  await front(page).getByRole('textbox').fill(stdout.replace('Sync:', 'Other:'));
};

/** The file that renders it, the start of its title, and how a user gets to it in a `furnished` test. */
type Route = [source: string, title: string, ...steps: Step[]];

// prettier-ignore
export const DIALOGS: Route[] = [
  ['features/commands/palette.tsx', 'Command palette', press('Find')],
  ['features/commands/shortcuts-dialog.tsx', 'Keyboard shortcuts', command('Keyboard shortcuts')],
  ['features/commands/confirm-command.tsx', 'Drain all queues', command('Drain all queues')],
  ['features/receipts/late-runs.tsx', 'Late runs', command('Late runs')],
  ['features/overview/dismiss-all.tsx', 'Dismiss ', screen('Overview'), press('Dismiss all…')],

  ['features/drain/drain-button.tsx', 'Drain all queues with a budget', screen('Queues'), press('Drain with a budget')],
  ['features/queues/queue-dialog.tsx', 'Edit the queue idle', ...menu('idle', 'Edit…')],
  ['ui/discard-guard.tsx', 'Discard your changes', ...menu('idle', 'Edit…'), type('Slots', '3'), press(/^(Close|Cancel)$/)],
  ['features/queues/queue-menu.tsx', 'Remove the queue', ...menu('later', 'Remove…')],
  ['features/idle/idle-drains-dialog.tsx', 'Idle drains', ...menu('idle', 'Past idle drains…')],
  ['features/jobs/bulk-bar.tsx', 'Cancel ', tick('Select all matching jobs'), press(/^Cancel \d/)],
  ['features/jobs/new-job-dialog.tsx', 'New job', press('New job'), press('More options'), press('Add a need')],
  ['features/jobs/cancel-job-dialog.tsx', 'Cancel job', command('Waiting'), inInspector('Cancel')],
  ['features/jobs/edit-job-dialog.tsx', 'Edit job', inInspector('Edit…')],
  ['features/jobs/retry.tsx', 'Retry 1 job in the default queue', command('Report'), inInspector('Retry')],
  ['features/jobs/edit-job-dialog.tsx', 'Job ', failSpecs, inInspector('Actions for job'), pick('Edit and run again…')],

  ['features/schedules/editor-dialogs.tsx', 'New schedule', command('New schedule'), press('Add a timing'), press('Add schedule')],
  ['features/week/week-dialog.tsx', "This machine's week", command('New schedule'), press("This machine's week")],
  ['features/schedules/import-dialog.tsx', 'Import crontab', command('Import crontab'), type('Crontab', '0 2 * * * backup\n61 * * * * never'), see('02:00')],
  ['features/starters/starter-dialog.tsx', 'Set up a backup', command('Set up a backup')],
  ['features/schedules/editor-dialogs.tsx', 'Edit Copy', pageOf(LONG), press('Edit…')],
  ['features/schedules/rename-dialog.tsx', 'Rename', ...menu(LONG, 'Rename…')],
  ['features/schedules/backfill-dialog.tsx', 'Backfill', ...menu(LONG, 'Backfill…')],
  ['features/schedules/schedule-dialog.tsx', 'Remove the schedule', ...menu(LONG, 'Remove…')],
  ['features/schedules/bulk-bar.tsx', 'Remove 1 schedule', screen('Schedules'), tick('Select Vacuum'), press(/^Remove 1/)],
  ['features/schedules/bulk-bar.tsx', '1 schedule could not', press(/^Pause 1/), lull('schedule', 'remove', 'Vacuum'), press('Pause 1 schedule')],
  ['features/missed/range-actions.tsx', 'Run what', screen('Missed'), press('Run now')],
  ['features/missed/acknowledge-all.tsx', 'Acknowledge', press('Acknowledge all')],

  ['features/batches/batch-dialog.tsx', 'Cancel the batch', ...pageMenu('clips', 'Cancel…')],
  ['features/batches/batch-dialog.tsx', 'Redo the earlier', ...pageMenu('photos', 'Redo earlier')],
  ['features/batches/batch-dialog.tsx', 'Remove the batch', ...menu('photos', 'Remove…')],
  ['features/batches/move-dialog.tsx', 'Change the folder', ...menu('photos', 'Change folder…')],
  ['features/schedules/editor-dialogs.tsx', 'Repeat photos', ...menu('photos', 'Repeat on a schedule…')],
  ['features/batches/editor-dialogs.tsx', 'Edit photos', ...menu('photos', 'Edit and run…'), press('More options')],
  ['features/batches/save-question.tsx', 'Redo the files', ...menu('photos', 'Edit and run…'), type('Command', 'ls {}'), press(/^Save/)],
  ['features/batches/editor-dialogs.tsx', 'New batch', command('New batch')],
  ['features/batches/save-question.tsx', 'Is this the folder', command('New batch'), type('Folder', '$PWD/moved'), type('Command', 'cat {}'), press(/^Start/)],

  ['features/workflows/signal-dialog.tsx', 'Send "approved"', pageOf('Release'), press('Approve with data…')],
  ['features/workflows/workflow-dialog.tsx', 'Cancel the workflow', ...menu('Release', 'Cancel…')],
  ['features/workflows/editor-dialog.tsx', 'New workflow', ...menu('Release', 'Edit a copy…')],
  ['features/workflows/editor-dialog.tsx', 'Replace your draft', command('New workflow'), press('Daily disk report')],
  ['features/recovery/orphans.tsx', 'Purge 1', screen('Recovery'), press('Purge…')],

  ['features/notices/settings-dialog.tsx', 'Notice settings', screen('Notices'), press('Notice settings')],
  ['features/notices/channel-dialog.tsx', 'Add a channel', press('Add a channel')],
  ['features/notices/channel-list.tsx', 'Remove the channel', press('Remove phone')],

  ['features/settings/retention.tsx', 'What is kept', screen('Settings'), (page) => page.getByRole('group', { name: 'What is kept' }).getByRole('button').click()],
  ['features/week/week-controls.tsx', 'Erase the record', press('Erase…')],
  ['features/settings/apply-dialog.tsx', 'Apply a config file', press('Apply a file…'), type('File', '$PWD/lull.yaml'), press('Show the difference'), see('Apply 1 change')],
  ['features/settings/config-editor.tsx', 'Edit the config', press('Edit the config…'), see('No change yet')],
  ['features/settings/config-editor.tsx', 'Remove ', press('Edit the config…'), see('No change yet'), replaceSchedule, press(/pply \d/)],
  ['features/settings/backups.tsx', 'Back up to a file', press('Back up to a file…')],
  ['features/settings/restore-dialog.tsx', 'Restore from a file', press('Restore from a file…')],
  ['features/settings/restore-dialog.tsx', 'Restore the backup', press('Back up now'), see('Made by hand'), press('Restore the backup')],
  ['features/settings/repeats-dialog.tsx', 'This work would run again', lull('drain', '--queue', 'later'), press('Restore the backup'), press(/^Restore$/), (page) => page.getByRole('button', { name: 'Review and resume…' }).click()],
];

/** "Start afresh?" opens only over a damaged catalog, so the test of that screen checks it. */
export const CHECKED_ELSEWHERE = ['features/settings/restore-dialog.tsx'];

/** Closes each open dialog, and discards what was typed in it. */
async function closeDialogs(page: Page): Promise<void> {
  const dialogs = page.locator('[role$=dialog]');
  const discard = page.getByRole('button', { name: 'Discard changes' });
  await expect(async () => {
    if (await discard.isVisible()) await discard.click();
    else await page.keyboard.press('Escape');
    expect(await dialogs.count()).toBe(0);
  }).toPass({ intervals: [50], timeout: 10_000 });
}

/** Opens each dialog in turn, in a browser, and calls `look` while it is open. */
export async function forEachDialog(
  page: Page,
  sandbox: Sandbox,
  look: (title: string) => Promise<void>,
): Promise<void> {
  const receiver = await startReceiver();
  page.setDefaultTimeout(20_000);
  try {
    await sandbox.json('notices', 'add', 'phone', receiver.url);
    for (const [source, title, ...steps] of DIALOGS) {
      await test.step(title, async () => {
        for (const step of steps) await step(page, sandbox);
        await expect(front(page)).toHaveAccessibleName(new RegExp(`^${title}`));
        await look(`${title.trim()}, in ${basename(source, '.tsx')}`);
        await closeDialogs(page);
      });
    }
  } finally {
    receiver.close();
  }
}
