import { platform } from './current.ts';

export const { readPower } = platform;
