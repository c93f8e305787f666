export { readConsoleFile } from './console-files.ts';
