export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

export async function perSecond(count: number, work: () => Promise<unknown>): Promise<number> {
  const before = performance.now();
  await work();
  return (count * 1000) / (performance.now() - before);
}

const format = (value: number): string =>
  value.toLocaleString('en', value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

export function report(figures: Record<string, number>): void {
  for (const [name, value] of Object.entries(figures)) console.log(`    ${name}: ${format(value)}`);
}

/** Takes each measurement once a round, so that a slow period of the machine affects all of them. Prints the medians. */
export async function interleave<Name extends string>(
  unit: string,
  rounds: number,
  measures: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const names = Object.keys(measures) as Name[];
  const samples = new Map(names.map((name) => [name, [] as number[]]));
  for (let round = 0; round < rounds; round += 1)
    for (const name of round % 2 === 0 ? names : names.toReversed())
      samples.get(name)?.push(await measures[name]());

  for (const [name, values] of samples) {
    const range = `${format(Math.min(...values))} to ${format(Math.max(...values))}`;
    console.log(`    ${name}: ${format(median(values))} ${unit} (${range})`);
  }
  return Object.fromEntries([...samples].map(([name, values]) => [name, median(values)])) as Record<
    Name,
    number
  >;
}

/** A missed target is printed, and does not fail the run. */
export function checkTarget(
  name: string,
  value: number,
  target: { atLeast: number } | { atMost: number },
): void {
  const [words, met] =
    'atLeast' in target
      ? [`at least ${target.atLeast}`, value >= target.atLeast]
      : [`at most ${target.atMost}`, value <= target.atMost];
  console.log(`    ${met ? 'met   ' : 'MISSED'} ${name}: ${format(value)} (target: ${words})`);
}
