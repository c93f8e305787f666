// npm run crashes -- --kills N [--seed K] [--victims engine keeper both]
import { randomInt } from 'node:crypto';
import { Command, Option } from 'commander';
import { wholeNumber } from '../../src/cli/input/arguments.ts';
import { fields } from '../../src/cli/output/printing.ts';
import { formatCount, messageOf } from '../../src/contract/index.ts';
import { PHASES } from './engine-process.ts';
import { kill, system } from './processes.ts';
import { CrashRun, VICTIMS, type Findings, type Victim } from './crash-run.ts';

const SHOWN_FAULTS = 50;

function describe({ kills, jobs, faults }: Findings): string {
  const tally = (names: readonly string[], of: string[]): string =>
    names.map((name) => `${name} ${of.filter((each) => each === name).length}`).join(', ');
  return fields([
    ['Kills', `${kills.length}, each followed by an integrity check`],
    [
      'Killed',
      tally(
        VICTIMS,
        kills.map(({ victim }) => victim),
      ),
    ],
    [
      'Engine was in',
      tally(
        PHASES,
        kills.map(({ phase }) => phase),
      ),
    ],
    ['Jobs accepted', `${formatCount(jobs.accepted)}, and ${jobs.unanswered} requested with no reply`],
    ['Commands started', formatCount(jobs.starts)],
    ['Outlived an engine', `${formatCount(jobs.outlivedEngine)}, and ran to their end`],
    ['Run again', formatCount(jobs.repeated)],
    ['Given up', `${formatCount(jobs.givenUp)}, for --on-crash fail or a third loss`],
    ['Faults', formatCount(faults.length)],
  ]);
}

const {
  kills,
  victims,
  seed = randomInt(1_000_000),
} = new Command('npm run crashes --')
  .description('Kills a real engine and its keepers under load, and checks that the guarantees hold.')
  .option('--kills <n>', 'how many times', wholeNumber(1), 100)
  .option('--seed <k>', 'picks the jobs, victims and moments (default: a random one)', wholeNumber(0))
  .addOption(new Option('--victims <names...>', 'kill these in turn, and not at random').choices(VICTIMS))
  .parse()
  .opts<{ kills: number; victims?: Victim[]; seed?: number }>();

if (process.platform !== 'linux' && process.platform !== 'win32') {
  console.error('The crash run needs Linux or Windows.');
  process.exit(2);
}

const sandbox = system.createSandbox();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.once(signal, () => {
    sandbox.remove();
    process.exit(130);
  });
}

console.log(`Seed ${seed}`);
const startedAt = performance.now();
const elapsed = (): string => `${Math.round((performance.now() - startedAt) / 1000)} s`;
const crashRun = new CrashRun(sandbox, seed);
let faults: string[];
try {
  await crashRun.begin();
  for (let count = 1; count <= kills; count += 1) {
    const victim = victims?.[(count - 1) % victims.length];
    await crashRun.killOnce(victim && [victim]);
    if (count % 25 === 0) console.error(`${count} kills in ${elapsed()}`);
  }
  await crashRun.finishWork();
  const findings = await crashRun.audit();
  console.log(`${describe(findings)}\nIt took ${elapsed()}.`);
  ({ faults } = findings);
} catch (error) {
  faults = [messageOf(error)];
  await crashRun.load.stop();
}

if (faults.length === 0) sandbox.remove();
else {
  for (const { pid } of sandbox.processes()) kill(pid);
  console.log(
    [...faults.slice(0, SHOWN_FAULTS), `The data folder and the jobs' log are in ${sandbox.root}`].join('\n'),
  );
  process.exitCode = 1;
}
