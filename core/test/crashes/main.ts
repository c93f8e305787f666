// npm run crashes -- --kills N [--seed K] [--victims engine keeper both] [--media [--no-out]]
import { randomInt } from 'node:crypto';
import { Command, Option } from 'commander';
import { wholeNumber } from '../../src/cli/input/arguments.ts';
import { fields } from '../../src/cli/output/printing.ts';
import { formatCount, messageOf } from '../../src/contract/index.ts';
import { AWKWARD_STEMS } from '../media/media-folder.ts';
import { PHASES } from './engine-process.ts';
import { KILLS, MediaRun, REQUESTS, type MediaFindings } from './media-run.ts';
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

function describeMedia({ disturbances, files, looks, resultsChecked, rests, faults }: MediaFindings): string {
  const tally = (names: readonly string[]): string => {
    const made = disturbances.filter(({ what }) => names.includes(what));
    const met = made.filter(({ metConversion }) => metConversion).length;
    return `${made.length}: ${met} met a conversion, ${made.filter(({ metWrite }) => metWrite).length} a partly written file`;
  };
  return fields([
    ['Files', `${files.sound} sound and ${files.corrupt} corrupt`],
    ...[...KILLS, ...REQUESTS].map((what): [string, string] => [what, tally([what])]),
    ['All kills', tally(KILLS)],
    ['All others', tally(REQUESTS)],
    ['Looks', `${formatCount(looks)}, which checked ${formatCount(resultsChecked)} results`],
    ['Audits at rest', formatCount(rests)],
    ['Faults', formatCount(faults.length)],
  ]);
}

const {
  kills,
  victims,
  media,
  out,
  seed = randomInt(1_000_000),
} = new Command('npm run crashes --')
  .description('Kills a real engine and its keepers under load, and checks that the guarantees hold.')
  .option('--kills <n>', 'how many times', wholeNumber(1), 100)
  .option('--seed <k>', 'picks the jobs, victims and moments (default: a random one)', wholeNumber(0))
  .addOption(new Option('--victims <names...>', 'kill these in turn, and not at random').choices(VICTIMS))
  .addOption(
    new Option('--media', 'convert pictures and videos, and also cancel and pause them').conflicts('victims'),
  )
  .option('--no-out', 'with --media: write results directly, to show that the audit then fails')
  .parse()
  .opts<{ kills: number; victims?: Victim[]; media?: true; out: boolean; seed?: number }>();

if (process.platform !== 'linux' && (media || process.platform !== 'win32')) {
  console.error(`The crash run needs Linux${media ? '' : ' or Windows'}.`);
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

async function repeat(killOnce: (count: number) => Promise<void>): Promise<void> {
  for (let count = 1; count <= kills; count += 1) {
    await killOnce(count);
    if (count % 25 === 0) console.error(`${count} kills in ${elapsed()}`);
  }
}

async function crashJobs(): Promise<string[]> {
  const crashRun = new CrashRun(sandbox, seed);
  try {
    await crashRun.begin();
    await repeat((count) => {
      const victim = victims?.[(count - 1) % victims.length];
      return crashRun.killOnce(victim && [victim]);
    });
    await crashRun.finishWork();
    const findings = await crashRun.audit();
    console.log(`${describe(findings)}\nIt took ${elapsed()}.`);
    return findings.faults;
  } catch (error) {
    await crashRun.load.stop();
    return [messageOf(error)];
  }
}

async function crashConversions(): Promise<string[]> {
  const mediaRun = new MediaRun(sandbox, seed, out);
  try {
    await mediaRun.begin({ pictures: AWKWARD_STEMS.length, videos: AWKWARD_STEMS.length, videoSeconds: 4 });
    await repeat(() => mediaRun.killOnce());
    const findings = await mediaRun.finish();
    console.log(`${describeMedia(findings)}\nIt took ${elapsed()}.`);
    return findings.faults;
  } catch (error) {
    mediaRun.stop();
    return [messageOf(error)];
  }
}

const faults = await (media ? crashConversions() : crashJobs());

if (faults.length === 0) sandbox.remove();
else {
  for (const { pid } of sandbox.processes()) kill(pid);
  console.log(
    [...faults.slice(0, SHOWN_FAULTS), `The data folder and the jobs' log are in ${sandbox.root}`].join('\n'),
  );
  process.exitCode = 1;
}
