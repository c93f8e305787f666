// Prints how it was started, as JSON.
const { readFileSync } = require('node:fs');
const { getPriority } = require('node:os');

const { argv, env } = process;
const input = readFileSync(0, 'utf8');
console.log(JSON.stringify({ args: argv.slice(2), cwd: process.cwd(), env, input, priority: getPriority() }));
