import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '../..');

const FEATURES = ['schedules', 'idle', 'batches', 'workflows', 'notices', 'config', 'upkeep'];

const MAY_IMPORT: Record<string, string[]> = {
  contract: [],
  catalog: ['contract'],
  timers: ['contract'],
  queue: ['contract', 'catalog'],
  schedules: ['contract', 'queue'],
  os: ['contract', 'timers'],
  idle: ['contract', 'catalog', 'queue'],
  batches: ['contract', 'queue', 'os', 'tasks'],
  workflows: ['contract', 'queue', 'tasks'],
  notices: ['contract', 'catalog', 'queue', 'tasks', 'schedules', 'batches'],
  config: ['contract', 'catalog', 'queue', 'os', 'tasks', 'schedules'],
  upkeep: ['contract', 'catalog', 'queue', 'os', 'tasks', 'schedules'],
  remote: ['contract', 'catalog', 'timers', 'queue', 'os', 'tasks'],
  tasks: ['contract', 'catalog', 'timers', 'queue', 'os'],
  engine: [...FEATURES, 'contract', 'catalog', 'timers', 'queue', 'tasks'],
  api: [...FEATURES, 'contract', 'catalog', 'timers', 'queue', 'os', 'tasks', 'engine'],
  client: ['contract', 'catalog', 'os'],
  host: ['contract', 'catalog', 'timers', 'queue', 'os', 'tasks', 'engine', 'api', 'client'],
  web: ['contract', 'catalog'],
  cli: ['contract', 'os', 'client'],
};
const DOMAIN = [...FEATURES, 'contract', 'catalog', 'timers', 'queue', 'tasks', 'remote', 'engine', 'api'];

function sources(folder: string): { file: string; text: string }[] {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.tsx?$/.test(name) && !name.includes('.test.'))
    .map((name) => ({ file: join(folder, name), text: readFileSync(join(ROOT, folder, name), 'utf8') }));
}

function imports(text: string): string[] {
  return [...text.matchAll(/^(?:import|export) (?!type )[^;]*?from '([^']+)'/gm)].map(
    (match) => match[1] ?? '',
  );
}

test('every folder of the core has a rule', () => {
  const folders = readdirSync(import.meta.dirname).filter((name) => !name.includes('.'));
  expect(folders.sort()).toEqual(Object.keys(MAY_IMPORT).sort());
});

test.each(Object.entries(MAY_IMPORT))('%s loads only the folders below it', (folder, allowed) => {
  const strays = sources(`core/src/${folder}`).flatMap(({ file, text }) =>
    imports(text)
      .filter((name) => {
        if (!name.startsWith('.')) return name === 'electron' || (folder === 'contract' && name !== 'zod');
        const [target = ''] = relative(import.meta.dirname, resolve(ROOT, dirname(file), name)).split(sep);
        return target !== folder && !allowed.includes(target);
      })
      .map((name) => `${file} imports ${name}`),
  );
  expect(strays).toEqual([]);
});

test('the domain reads no global clock and no dice', () => {
  const strays = DOMAIN.flatMap((folder) => sources(`core/src/${folder}`))
    .filter(({ file }) => file !== 'core/src/tasks/keeper/main.ts')
    .filter(({ text }) =>
      /Date\.now\(|new Date\(\)|Math\.random\(|set(Timeout|Interval)\(|system-clock/.test(text),
    );
  expect(strays.map(({ file }) => file)).toEqual([]);
});

test.each([
  ['renderer/src', /^(@lull\/core\/internal\/contract)$/],
  ['electron', /^@lull\/core\/internal\/(contract|host|web)$/],
])('%s reaches the core only through its entry points', (folder, allowed) => {
  const used = sources(folder).flatMap(({ text }) => imports(text).filter((name) => /core\b/.test(name)));
  expect(used).not.toEqual([]);
  expect(used.filter((name) => !allowed.test(name))).toEqual([]);
});
