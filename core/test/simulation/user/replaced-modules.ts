import { registerHooks } from 'node:module';

/** The exports under `core/src` that reach another process, a thread or the network, by file. */
const REPLACED = {
  'catalog/copying.ts': ['copyCatalogFile'],
  'features/notices/run-notice-command.ts': ['runNoticeCommand'],
  'tasks/http/exchange.ts': ['exchange'],
  'tasks/keeper-client/inspect-run.ts': ['inspectRun'],
  'tasks/keeper-client/keepers.ts': ['Keepers'],
  'tasks/keeper-client/unadopted-runs.ts': ['endUnadoptedRuns'],
} as const;

export type Replacements = Record<
  (typeof REPLACED)[keyof typeof REPLACED][number],
  (...args: never[]) => unknown
>;

/** What the replaced exports call. For a class, the function returns the instance. */
export const replacements: Partial<Replacements> = {};

/** From now on, each replaced export calls its entry in `replacements`. A file's other exports stay real. */
export function replaceModules(): void {
  const source = new URL('../../../src/', import.meta.url).href;
  const byUrl = new Map(Object.entries(REPLACED).map(([file, names]) => [source + file, names]));
  registerHooks({
    load(url, context, nextLoad) {
      const names = byUrl.get(url);
      if (!names) return nextLoad(url, context);
      const lines = [
        `import { replacements } from ${JSON.stringify(import.meta.url)};`,
        `export * from ${JSON.stringify(`${url}?real`)};`,
        ...names.map((name) => `export function ${name}(...args) { return replacements.${name}(...args); }`),
      ];
      return { format: 'module', source: lines.join('\n'), shortCircuit: true };
    },
  });
}
