import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';

export const CONTENT_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

export interface ConsoleFile {
  body: Uint8Array<ArrayBuffer>;
  headers: Record<string, string>;
}

/**
 * The editor writes its rules to a style element. The policy allows that one by a nonce, which is new with each page
 * and which the editor reads from this meta element.
 */
function withStyleNonce(page: string): { body: ConsoleFile['body']; policy: string } {
  const nonce = randomBytes(16).toString('base64');
  return {
    body: Buffer.from(page.replace('<meta property="csp-nonce"', `$& nonce="${nonce}"`)),
    policy: CONTENT_POLICY.replace("style-src 'self'", `$& 'nonce-${nonce}'`),
  };
}

/** A file of the built console by its path in an address, without the first slash. Null for anything outside it. */
export async function readConsoleFile(folder: string, path: string): Promise<ConsoleFile | null> {
  const name = path || 'index.html';
  const type = TYPES[extname(name)];
  if (!type || !/^(assets\/)?\w[\w.-]*$/.test(name)) return null;
  const stored = await readFile(join(folder, name)).catch(() => null);
  if (!stored) return null;
  const { body, policy } =
    name === 'index.html' ? withStyleNonce(stored.toString()) : { body: stored, policy: CONTENT_POLICY };
  return { body, headers: { 'Content-Type': type, 'Content-Security-Policy': policy } };
}
