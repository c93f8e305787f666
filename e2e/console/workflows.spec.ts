import type { Locator, Page } from '@playwright/test';
import { expect, openScreen, test } from '../support/app.ts';
import { expectCode } from '../support/editor.ts';

const about = (page: Page): Locator => page.getByRole('region', { name: 'About the workflow' });
const step = (page: Page, name: string): Locator => page.getByRole('listitem', { name, exact: true });
const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole('button', { name, exact: true });
const editor = (page: Page): Locator => page.getByRole('textbox', { name: 'Workflow, in YAML or JSON' });

async function choose(page: Page, action: string): Promise<void> {
  await page.getByRole('button', { name: /^Actions for/ }).click();
  await page.getByRole('menuitem', { name: action }).click();
}

const RELEASE = `name: release
steps:
  - name: build
    run: printf '<b>built</b>' > "$LULL_OUTPUT"
  - name: review
    wiat: { signal: approved, timeout: 1d }
  - name: publish
    run: cat "$LULL_STEPS" > published
`;

test('a workflow is written in the app, corrected by line, started, approved and finished', async ({
  launch,
  sandbox,
}) => {
  const { page } = await launch('Workflows');
  await expect(page.getByRole('heading', { name: 'No workflows yet' })).toBeVisible();
  await button(page, 'New workflow').click();
  await editor(page).fill(RELEASE);
  await page.getByRole('textbox', { name: 'Folder' }).fill(sandbox.work);
  await page.getByRole('button', { name: /^Line 6:.*Did you mean "wait"/ }).click();
  await page.keyboard.type('    wait: { signal: approved, timeout: 1d }');
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('3 steps, and no problems.');

  await button(page.getByRole('dialog'), 'Daily disk report').click();
  await button(page, 'Go back').click();
  await page.reload();
  await expectCode(editor(page), RELEASE.replace('wiat', 'wait'));
  await editor(page).press('Control+Enter');

  await expect(step(page, 'build')).toContainText('Result "<b>built</b>"');
  await expect(step(page, 'review')).toContainText('Times out in 23h 59m');
  await button(page, 'Approve with data…').click();
  await page.getByRole('textbox', { name: 'Data' }).fill('{"by":"me"}');
  await button(page.getByRole('dialog'), 'Approve').click();
  await expect(about(page)).toContainText('Succeeded');
  expect(JSON.parse(sandbox.read('published'))).toMatchObject({ review: { by: 'me' } });
  await button(page, 'Raw events').click();
  await expect(page.getByRole('row', { name: /signalled approved/ })).toHaveCount(1);

  await choose(page, 'Edit a copy…');
  await expectCode(editor(page), RELEASE.replace('wiat', 'wait'));
  await editor(page).fill('steps:\n  - sleep: 1s');
  await page.keyboard.type('\n- sleep: 2s');
  await expectCode(editor(page), 'steps:\n  - sleep: 1s\n  - sleep: 2s');
});

test('Retry resumes a workflow at its failed step', async ({ launch, sandbox }) => {
  const { page } = await launch('Workflows');
  const steps = [
    { name: 'export', run: 'echo ran >> exports' },
    { name: 'upload', run: 'test -e fixed' },
  ];
  await sandbox.json('workflow', 'start', sandbox.write('sync.json', JSON.stringify({ steps })));
  await expect(page.getByRole('row', { name: /sync/ })).toContainText('Failed');
  await page.getByRole('radiogroup').getByText('Running').click();
  await expect(page.getByRole('heading', { name: 'Nothing is running' })).toBeVisible();
  await button(page, 'Show all').click();
  await button(page, 'sync').click();

  await button(page, 'upload').click();
  const inspector = page.getByRole('complementary', { name: 'Job inspector' });
  await expect(inspector).toContainText('A step of workflow 1');
  await expect(button(inspector, 'Retry')).toHaveCount(0);
  await button(inspector, 'Open workflow').click();

  sandbox.write('fixed');
  await button(page, 'Retry from the failed step').click();
  await expect(about(page)).toContainText('Succeeded');
  expect(sandbox.read('exports')).toBe('ran\n');
});

test('a workflow is signalled ahead, paused, resumed and cancelled, and an earlier run can be read', async ({
  launch,
  sandbox,
}) => {
  const { page } = await launch('Workflows');
  const text = 'steps: [{ name: first, wait: go }, { name: second, wait: ship }]\nrepeat: { after: 1s }';
  await sandbox.json('workflow', 'start', sandbox.write('gates.yaml', text));
  await button(page, 'gates').click();
  await button(step(page, 'second'), 'Send in advance…').click();
  await button(page, 'Send signal').click();
  await button(page, 'Pause').click();
  await expect(about(page)).toContainText('Paused');
  await button(page, 'Resume').click();
  await button(step(page, 'first'), 'Approve').press('Enter');
  await expect(about(page)).toContainText('run 2');

  await button(page, 'Raw events').click();
  await page.getByRole('combobox', { name: 'Run' }).selectOption('Run 1');
  await expect(page.getByRole('row', { name: /signalled/ })).toHaveCount(2);
  await choose(page, 'Cancel…');
  await button(page, 'Cancel workflow').click();
  await expect(step(page, 'first')).toContainText('Cancelled');
});

test('a schedule starts a workflow, and still does after an edit', async ({ launch, sandbox }) => {
  const { page } = await launch('Schedules');
  const text = 'name: nightly\nsteps:\n  - wait: go\n';
  await button(page, 'New schedule').first().click();
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('Night');
  await page.getByRole('radiogroup', { name: 'Kind of job' }).getByText('Workflow').click();
  await editor(page).fill(text);
  await button(page, 'Add schedule').click();
  await expect(page.getByRole('dialog')).toHaveCount(0);

  await openScreen(page, 'Schedules');
  await choose(page, 'Edit');
  await expectCode(editor(page), text);
  await page.getByRole('combobox', { name: 'Priority' }).selectOption('High');
  await button(page, 'Save and run now').click();
  const inspector = page.getByRole('complementary', { name: 'Job inspector' });
  await inspector.getByRole('tab', { name: 'Details' }).click();
  await expect(inspector).toContainText('- wait: go');
  await button(inspector, 'workflow 1').click();
  await button(page, 'Approve').click();
  await expect(about(page)).toContainText('Succeeded');
  expect(await sandbox.json('wait', '1')).toMatchObject([{ state: 'succeeded', priority: 'high' }]);
});
