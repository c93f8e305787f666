import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const CHECKOUT = join(import.meta.dirname, '../../../..');
const FOLDER = join(import.meta.dirname, '../releases');

export const RELEASES = readdirSync(FOLDER);

export const fixturePath = (release: string, name: string): string => join(FOLDER, release, name);

export function readRecording<Value>(release: string, name: string): Record<string, Value> {
  return JSON.parse(readFileSync(fixturePath(release, `${name}.json`), 'utf8')) as Record<string, Value>;
}
