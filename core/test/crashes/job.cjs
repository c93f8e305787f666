// job.sh for Windows: node job.cjs TAG SECONDS EXIT-CODE SHAPE, run in a folder that has locks/.
const { spawnSync } = require('node:child_process');
const { appendFileSync, constants, existsSync, openSync, readFileSync, writeSync } = require('node:fs');

/** libuv's flag for a file that is shared with no one. */
const EXCLUSIVE = 0x1000_0000;

const [tag = '', seconds = '', code = '', shape] = process.argv.slice(2);
/** @param {string} line */
const log = (line) => appendFileSync('log', `${line}\n`);
/** @param {string | number} time In seconds. */
const sleep = (time) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000 * Number(time));

// Under a shell line the parent is cmd.exe, so the keeper is read from the run's record.
const record = readFileSync(String(process.env.LULL_CARRY).replace(/carry$/, 'run'), 'utf8');
const keeper = JSON.parse(record.trim().split('\n')[0] ?? '').takenBy.pid;

/** Without its keeper a run never ends by itself, so the audit is sure to find one that Lull overlooked. */
function stayIfOrphaned() {
  try {
    process.kill(keeper, 0);
  } catch {
    sleep(3600);
  }
}

function takeLock() {
  try {
    return openSync(`locks/${tag}`, constants.O_CREAT | constants.O_RDWR | EXCLUSIVE);
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EBUSY') throw error;
    log(`overlap ${tag}`);
    return 'ignore';
  }
}

/**
 * Its work is done by a detached process that has lost its parent. That one inherits the lock, and a pipe to wait on.
 *
 * @param {number | 'ignore'} lock
 */
function runDetached(lock) {
  const starter = `child_process.spawn(process.execPath, process.argv.slice(1), { detached: true, stdio: 'inherit' }).unref()`;
  const args = ['-e', starter, __filename, tag, seconds, code, 'worker'];
  spawnSync(process.execPath, args, { stdio: [lock, 'pipe', 'pipe'] });
}

/** Lasts until another engine has recovered, however long that takes on this machine. */
function outlastEngine() {
  const read = () => readFileSync('engines', 'utf8');
  const first = read();
  while (!existsSync('finish') && (read() || first) === first) sleep(0.1);
}

if (shape === 'worker') {
  sleep(seconds);
  stayIfOrphaned();
} else {
  const lock = takeLock();
  log(`start ${tag} ${keeper}`);
  if (shape === 'chatty') writeSync(1, Array.from({ length: 20_000 }, (_, line) => `${line}\n`).join(''));
  if (shape === 'detached') runDetached(lock);
  else if (shape === 'long') outlastEngine();
  else sleep(seconds);
  stayIfOrphaned();
  writeSync(1, `done with ${tag}\n`);
  log(`end ${tag}`);
  process.exitCode = Number(code);
}
