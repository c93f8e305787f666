import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { protocol } from 'electron';

export const CONSOLE_URL = 'lull://app/';

const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'";

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

/** Must be called before the app is ready. */
export function declareProtocol(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: 'lull', privileges: { standard: true, secure: true } }]);
}

/** Serves the built console, and nothing outside its folder. */
export function serveConsole(folder: string): void {
  protocol.handle('lull', async ({ url }) => {
    const name = new URL(url).pathname.slice(1) || 'index.html';
    const type = TYPES[extname(name)];
    const body =
      type && /^(assets\/)?\w[\w.-]*$/.test(name) && (await readFile(join(folder, name)).catch(() => null));
    if (!type || !body) return new Response(null, { status: 404 });
    return new Response(body, { headers: { 'Content-Type': type, 'Content-Security-Policy': POLICY } });
  });
}
