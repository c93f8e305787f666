// node beat.cjs NAME: adds its id to NAME.starts, and then a dot to NAME.beats ten times a second until NAME.go exists.
const { appendFileSync, constants, existsSync, openSync } = require('node:fs');

/** libuv's flag for a file that is shared with no one. */
const EXCLUSIVE = 0x1000_0000;

const name = process.argv[2];
// If it died with the reader of its output, a run that Lull has overlooked would end by itself.
process.stdout.on('error', () => appendFileSync(`${name}.unheard`, '.'));
try {
  openSync(`${name}.lock`, constants.O_CREAT | constants.O_RDWR | EXCLUSIVE);
} catch {
  appendFileSync(`${name}.overlaps`, `${process.pid}\n`);
}
appendFileSync(`${name}.starts`, `${process.pid}\n`);
const timer = setInterval(() => {
  appendFileSync(`${name}.beats`, '.');
  console.log('beat');
  if (existsSync(`${name}.go`)) clearInterval(timer);
}, 100);
