import { once } from 'node:events';
import { constants, networkInterfaces, setPriority, uptime } from 'node:os';
import type { ChildExit, Platform } from './platform.ts';

/** What Node alone can tell, and neutral results for the rest. Each system overrides what it can do better. */
export const defaults = {
  readPidScope: () => ({ boot: String(Math.round(Date.now() / 1000 - uptime())), namespace: '' }),
  countForks: () => null,
  noIdReusedSince: () => false,
  startedWith: () => false,
  withoutDescriptors: (program, args) => [program, args],
  descriptorOverrides: () => [],
  withLowPriority: (program, args) => [program, args],
  lowerPriority: (pid) => setPriority(pid, constants.priority.PRIORITY_LOW),
  awaitExit: (child) => once(child, 'exit') as Promise<ChildExit>,
  defaultPath: '/usr/local/bin:/usr/bin:/bin',
  classifyFileSystem: async () => null,
  listOpenForWriting: async () => [],
  readPower: () => 'mains',
  readCharge: () => null,
  readMetered: async () => null,
  sampleCpu: () => null,
  hasNetwork: () =>
    Object.values(networkInterfaces())
      .flat()
      .some((each) => each && !each.internal && !/^(169\.254\.|fe80:)/.test(each.address)),
  inhibitSleep: () => ({ held: () => false, release: () => {} }),
  hasDisplay: () => true,
} satisfies Partial<Platform>;
