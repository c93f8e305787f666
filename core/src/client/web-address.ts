import { readFile } from 'node:fs/promises';
import { isPortOpen } from '../platform/network.ts';
import { addressFile } from './home.ts';

/** A crash leaves the file behind, so the address counts only while its port accepts connections. */
export async function webAddress(home: string): Promise<string | null> {
  const url = URL.parse(await readFile(addressFile(home), 'utf8').catch(() => ''));
  return url && (await isPortOpen(url.hostname, Number(url.port || 80))) ? url.href : null;
}
