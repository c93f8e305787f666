/** Each metric's type, and the names of its labels. */
export function describeMetrics(text: string): Record<string, unknown> {
  return Object.fromEntries(
    [...text.matchAll(/^# TYPE (\w+) (\w+)$/gm)].map(([, name, type]) => {
      const labels = new RegExp(`^${name}\\{(.*)\\} `, 'm').exec(text)?.[1] ?? '';
      const names = [...labels.matchAll(/(\w+)="/g)].map(([, label]) => [label, true]);
      return [name, { type, labels: Object.fromEntries(names) }];
    }),
  );
}

/** The value of each series, apart from those that depend on the moment or the catalog's format. */
export function readSamples(text: string): Record<string, number> {
  return Object.fromEntries(
    [...text.matchAll(/^(lull_.*) (\S+)$/gm)]
      .map(([, series = '', value]) => [series, Number(value)] as const)
      .filter(([series]) => !/^lull_(catalog_bytes|queue_oldest_wait_seconds|timer_)/.test(series)),
  );
}
