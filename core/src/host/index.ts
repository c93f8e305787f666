export { Connection } from '../client/connection.ts';
export { resolveHome } from '../client/home.ts';
export { prepareHome } from '../catalog/home.ts';
export { Host } from './host.ts';
export { serveOnce } from './ownership.ts';
export { surviveTerminal } from '../os/terminal.ts';
