// Runs many command lines through one launcher in one process. Starting Node for each would take minutes.
import { writeFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';

const [node = '', , launcher = '', resultFile = ''] = process.argv;
const commands = /** @type {string[][]} */ (await json(process.stdin));
const results = [];
const folder = process.cwd();
process.stdout.setMaxListeners(0);

for (const [index, args] of commands.entries()) {
  const result = { code: 0, stdout: '', stderr: '' };
  for (const name of /** @type {const} */ (['stdout', 'stderr'])) {
    process[name].write = (/** @type {string | Uint8Array} */ text, /** @type {unknown[]} */ ...rest) => {
      result[name] += Buffer.from(text).toString();
      rest.find((argument) => typeof argument === 'function')?.();
      return true;
    };
  }
  // A drain leaves its folder.
  process.chdir(folder);
  process.argv = [node, launcher, ...args];
  process.exitCode = 0;
  await import(`${pathToFileURL(launcher).href}?${index}`);
  results.push({ ...result, code: process.exitCode });
}
writeFileSync(resultFile, JSON.stringify(results));
process.exitCode = 0;
