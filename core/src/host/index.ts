export { Connection } from '../client/connection.ts';
export { resolveHome } from '../client/home.ts';
export { prepareHome } from '../catalog/home.ts';
export { Backend } from './backend.ts';
export { Host } from './host.ts';
export { loginEntryFile } from '../os/autostart.ts';
export { serveOnce } from './ownership.ts';
export { surviveTerminal } from '../os/terminal.ts';
