import { readConsoleFile } from '@lull/core/internal/web';
import { protocol } from 'electron';

export const CONSOLE_URL = 'lull://app/';

/** Must be called before the app is ready. */
export function declareProtocol(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'lull', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Serves the built console, and nothing outside its folder. */
export function serveConsole(folder: string): void {
  protocol.handle('lull', async ({ url }) => {
    const file = await readConsoleFile(folder, new URL(url).pathname.slice(1));
    return file ? new Response(file.body, { headers: file.headers }) : new Response(null, { status: 404 });
  });
}
