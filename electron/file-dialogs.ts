import { readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { tryOr, type PathKind } from '@lull/core/internal/contract';
import { BRIEFLY, statPath } from '@lull/core/internal/host';
import { app, dialog, type BrowserWindow } from 'electron';

// Left to itself, Electron opens every chooser in Downloads.
const lastFolderFile = (): string => join(app.getPath('userData'), 'last-folder');

/** A chooser that opened on a share that hangs would block this process, and the engine in it. */
const answers = (path: string): Promise<boolean> =>
  statPath(path, BRIEFLY).then(
    () => true,
    () => false,
  );

async function lastFolder(): Promise<string> {
  const folder = tryOr(() => readFileSync(lastFolderFile(), 'utf8'), '');
  return isAbsolute(folder) && (await answers(folder)) ? folder : app.getPath('home');
}

function remember(path: string | undefined): string | null {
  if (!path) return null;
  tryOr(() => writeFileSync(lastFolderFile(), dirname(path)), null);
  return path;
}

/** What the field holds, or else its folder, or else the folder of the last choice. */
async function startingPath(kind: PathKind, typed: string): Promise<string> {
  const path = typed.trim().replace(/^~(?=$|[\\/])/, () => app.getPath('home'));
  if (!isAbsolute(path)) return kind === 'new file' ? join(await lastFolder(), basename(path)) : lastFolder();
  if (await answers(path)) return path;
  if (!(await answers(dirname(path)))) return lastFolder();
  return kind === 'new file' ? path : dirname(path);
}

/** Opens the system's chooser. Null when it is dismissed. */
export async function pickPath(window: BrowserWindow, kind: PathKind, typed: string): Promise<string | null> {
  const defaultPath = await startingPath(kind, typed);
  if (kind === 'new file') {
    const { canceled, filePath } = await dialog.showSaveDialog(window, {
      defaultPath,
      properties: ['showOverwriteConfirmation', 'createDirectory'],
    });
    return remember(canceled ? undefined : filePath);
  }
  const { filePaths } = await dialog.showOpenDialog(window, {
    defaultPath,
    // On Linux only the user can have files such as .env shown.
    ...(process.platform === 'linux' && {
      title: `Choose a ${kind} (Ctrl+H shows hidden ones, such as ${kind === 'file' ? '.env' : '.config'})`,
    }),
    properties: kind === 'folder' ? ['openDirectory'] : ['openFile', 'showHiddenFiles'],
  });
  return remember(filePaths[0]);
}
