import type { Platform } from './base/platform.ts';
import { darwin } from './darwin/darwin.ts';
import { linux, otherUnix } from './linux/linux.ts';
import { windows } from './windows/windows.ts';

const SYSTEMS: Partial<Record<NodeJS.Platform, Platform>> = { linux, darwin, win32: windows };

/** The operating system that this process runs on. */
export const platform: Platform = SYSTEMS[process.platform] ?? otherUnix;
