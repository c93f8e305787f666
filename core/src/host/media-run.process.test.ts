import { expect, onTestFinished, test } from 'vitest';
import { KILLS, MediaRun, REQUESTS, type Disturbance } from '../../test/crashes/media-run.ts';
import { createSandbox } from '../../test/world.ts';

const LONG_MS = 300_000;

async function convertThrough(disturbances: Disturbance[], isStaged: boolean) {
  const sandbox = createSandbox();
  const mediaRun = new MediaRun(sandbox, 1, isStaged);
  onTestFinished(() => mediaRun.stop());
  await mediaRun.begin({ pictures: 2, videos: 2, videoSeconds: 3 });
  for (const what of disturbances) await mediaRun.disturb(what);
  return { sandbox, mediaRun };
}

test(
  'through kills, cancels and pauses, each picture and video is whole or absent, and no temporary file stays',
  async () => {
    const { mediaRun } = await convertThrough([...KILLS, ...REQUESTS], true);
    const { faults, disturbances } = await mediaRun.finish();
    expect(faults).toEqual([]);
    expect(disturbances.filter(({ metConversion }) => metConversion).length).toBeGreaterThan(4);
  },
  LONG_MS,
);

test(
  'the media run finds the broken files of the same commands without --out, and a file that is left behind',
  async () => {
    const { sandbox, mediaRun } = await convertThrough(['kill command'], false);
    const left = sandbox.write('media/2026/.left');
    expect((await mediaRun.finish()).faults).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/ was not whole during the run$/),
        expect.stringMatching(/cut 0.jpg" was made of a corrupt file at rest$/),
        `"${left}" was left behind`,
      ]),
    );
  },
  LONG_MS,
);
