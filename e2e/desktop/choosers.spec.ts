import { rmSync } from 'node:fs';
import { expect, test, type App } from '../support/app.ts';

/** Opens a chooser that picks `choice`, and returns the options that Electron was given. */
async function choose({ electron, page }: App, call: string, choice = ''): Promise<unknown> {
  const asked = await electron.evaluateHandle(({ dialog }, filePath) => {
    const seen: unknown[] = [];
    const answer = async (...args: unknown[]) => {
      seen.push(args[1]);
      return { canceled: !filePath, filePath, filePaths: filePath ? [filePath] : [] };
    };
    Object.assign(dialog, { showOpenDialog: answer, showSaveDialog: answer });
    return seen;
  }, choice);
  await page.evaluate(`window.lull.${call}`);
  return (await asked.jsonValue())[0];
}

test('a chooser opens at what its field holds, or else where the last choice was made', async ({
  launch,
  sandbox,
}) => {
  const envFile = sandbox.write('project/.env');
  const project = sandbox.path('project');
  const first = await launch();
  expect(await choose(first, `pickPath('file')`, envFile)).toMatchObject({
    defaultPath: sandbox.userHome,
    title: expect.stringContaining('Ctrl+H'),
  });
  await first.kill();

  const app = await launch();
  for (const [call, defaultPath] of [
    [`pickPath('folder')`, project],
    [`pickPath('file', '${envFile}')`, envFile],
    [`pickPath('file', '~/missing')`, sandbox.userHome],
    [`pickPath('new file', '${sandbox.work}/copy.db')`, `${sandbox.work}/copy.db`],
    [`saveText('lull.yaml', '')`, `${project}/lull.yaml`],
  ] as const)
    expect(await choose(app, call)).toMatchObject({ defaultPath });

  rmSync(project, { recursive: true });
  expect(await choose(app, `pickPath('folder')`)).toMatchObject({ defaultPath: sandbox.userHome });
});
