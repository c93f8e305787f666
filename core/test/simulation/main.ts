import { Command, InvalidArgumentError, Option } from 'commander';
import { formatCount, messageOf } from '../../src/contract/index.ts';
import { findFailingSeed, patched, PLANTED_FAULTS } from './planted.ts';
import { runSeeds, seedsFrom } from './pool.ts';
import { COUNTED, type SeedResult } from './common/trace.ts';

const MAX_SEED = 10_000_000;

function parseSeedNumber(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_SEED) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${formatCount(MAX_SEED)}.`);
}

function summarise(results: SeedResult[]): boolean {
  for (const what of COUNTED) {
    const total = results.reduce((sum, { totals }) => sum + (totals[what] ?? 0), 0);
    console.log(`${formatCount(Math.round(total)).padStart(13)}  ${what}`);
  }
  const failed = results.filter(({ failure }) => failure);
  console.log(
    `\n${results.length - failed.length} passed, ${failed.length} failed, in ${Math.round(process.uptime())} s`,
  );
  return failed.length === 0;
}

async function runMany(seeds: number[]): Promise<boolean> {
  let done = 0;
  const onResult = ({ seed, failure }: SeedResult): boolean => {
    if (failure) console.log(`Seed ${seed} broke "${failure.check}". ${failure.detail}`);
    if (++done % 500 === 0) console.error(`${done} of ${seeds.length} seeds`);
    return true;
  };
  const passed = summarise(await runSeeds(seeds, { onResult }));
  if (!passed) console.log('To replay one: npm run simulate -- --seed K');
  return passed;
}

async function replay(seed: number): Promise<boolean> {
  const results = await runSeeds([seed], { withLines: true });
  console.log(`${results.flatMap(({ lines }) => lines).join('\n')}\n`);
  return summarise(results);
}

async function plantEach(seeds: number[]): Promise<boolean> {
  PLANTED_FAULTS.forEach(patched);
  let caught = 0;
  for (const plant of PLANTED_FAULTS) {
    console.log(`${plant.fault} (${plant.file})`);
    const { seed, failure } = (await findFailingSeed(plant, seeds)) ?? {};
    // A seed that fails without the fault proves nothing about it.
    const [control] = seed === undefined ? [] : await runSeeds([seed]);
    if (!failure) console.log(`  NOT CAUGHT in ${seeds.length} seeds`);
    else if (control?.failure) console.log(`  NOT SHOWN: seed ${seed} also fails without it`);
    else {
      console.log(`  caught at seed ${seed} by "${failure.check}". ${failure.detail}`);
      if (failure.check === plant.breaks) caught += 1;
      else console.log(`  WRONG CHECK: it breaks "${plant.breaks}"`);
    }
  }
  console.log(`\n${caught} of ${PLANTED_FAULTS.length} caught`);
  return caught === PLANTED_FAULTS.length;
}

const { seeds, from, seed, planted } = new Command('npm run simulate --')
  .option('--seeds <N>', 'how many seeds to run', parseSeedNumber, 200)
  .option('--from <K>', 'the first seed', parseSeedNumber, 1)
  .addOption(
    new Option('--seed <K>', 'replay one seed, and print its trace')
      .argParser(parseSeedNumber)
      .conflicts(['seeds', 'from', 'planted']),
  )
  .option('--planted', 'plant faults in a copy of the code, one at a time, and show what catches each')
  .parse()
  .opts<{ seeds: number; from: number; seed?: number; planted?: true }>();

// Ctrl-C ends the workers, and this process then removes their files.
process.once('SIGINT', () => {});

try {
  const passed = await (seed === undefined
    ? (planted ? plantEach : runMany)(seedsFrom(from, seeds))
    : replay(seed));
  if (!passed) process.exitCode = 1;
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
