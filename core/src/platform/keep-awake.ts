import { platform } from './current.ts';

export const { inhibitSleep } = platform;
