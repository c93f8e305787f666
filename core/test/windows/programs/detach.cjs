// node detach.cjs ARGS: leaves `node ARGS` running with this process's output, and ends.
const { spawn } = require('node:child_process');

spawn(process.execPath, process.argv.slice(2), { detached: true, stdio: 'inherit' }).unref();
