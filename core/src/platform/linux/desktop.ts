import { messageOf, type KeepAwake } from '../../contract/index.ts';
import type { Hardware } from '../base/hardware.ts';

const ignore = (): void => {};

/** What Linux tells over D-Bus, Wayland and X11. Each part loads when it is first used, which a keeper never does. */
export const desktop = {
  watchDesktop(env, clock) {
    const watch = import('./desktop/watch.ts').then(
      ({ LinuxDesktopWatch }) => new LinuxDesktopWatch(env, clock),
    );
    return {
      read: async () => (await watch).read(),
      close: () => void watch.then((it) => it.close(), ignore),
    };
  },

  watchSleep(env, listener) {
    const watch = import('./desktop/sleep.ts').then(
      ({ LogindSleepWatch }) => new LogindSleepWatch(env, listener),
      () => null,
    );
    return {
      source: async () => (await watch)?.source() ?? null,
      close: () => void watch.then((it) => it?.close()),
    };
  },

  inhibitSleep(env) {
    let hold: KeepAwake | undefined;
    let failure: string | null = null;
    const answered = import('./desktop/keep-awake.ts')
      .then(async ({ keepAwake }) => void (hold = await keepAwake(env)))
      .catch(
        (error: unknown) => void (failure = `Lull cannot keep the machine awake (${messageOf(error)}).`),
      );
    return {
      answered,
      held: () => hold?.held() ?? false,
      refusal: () => hold?.refusal?.() ?? failure,
      release: () => void answered.then(() => hold?.release()),
    };
  },

  readMetered: (env) =>
    import('./desktop/metered.ts').then(({ readMetered }) => readMetered(env)).catch(() => null),
  meteredSource: 'NetworkManager',
} satisfies Partial<Hardware>;
