export { resolveHome } from '../client/home.ts';
export { prepareHome } from '../catalog/home.ts';
export { Backend } from './backend.ts';
export { loginEntryFile } from '../platform/autostart.ts';
export { findLogoutWarning } from '../platform/logout.ts';
export { APP_IS_OPEN } from '../platform/open-app.ts';
export { leaveStartingFolder } from '../platform/starting-folder.ts';
export { surviveTerminal } from '../platform/terminal.ts';
export { BRIEFLY, statPath } from '../platform/user-files/user-files.ts';
