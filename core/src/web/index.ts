export { readConsoleFile } from './console-files.ts';
export { serveWeb } from './server.ts';
