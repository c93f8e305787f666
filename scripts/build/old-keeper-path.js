// An engine of release b32a01d that keeps running through an upgrade starts its keepers from tasks/keeper/main.js.
// Without this forwarder, each of its jobs would fail until it restarts.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const [folder = ''] = process.argv.slice(2);

mkdirSync(join(folder, 'tasks/keeper'), { recursive: true });
writeFileSync(join(folder, 'tasks/keeper/main.js'), "import '../../keeper/main.js';\n");
