// An app that shares a data folder with the CLI. It declares its schedules, and then ticks or works.
import { appendFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const [build, cron = '', action] = process.argv.slice(2);
const entry = createRequire(`${build}/core/package.json`).resolve('@lull/core');
const { defineSchedule, defineTask, openEngine, scheduleWorkflow, taskStep } = await import(
  pathToFileURL(entry).href
);

const greet = defineTask({ kind: 'greet', payload: { parse: String }, attempts: 2 });
const engine = openEngine({ home: process.env.LULL_HOME });
engine.setQueue('app', { when: 'manual' });
const options = { queue: 'app', priority: 'low' };
const workflow = { name: 'from-app', steps: [taskStep(greet, 'step', options)] };
const declared = engine.schedules.declare([
  defineSchedule({ name: 'declared', cron, task: greet, payload: 'schedule', options, overlap: 'allow' }),
  scheduleWorkflow({ name: 'declared-flow', cron, workflow, options, overlap: 'allow' }),
]);

if (action === 'tick') await engine.schedules.tick();
if (action === 'work') {
  engine.handle(greet, (/** @type {{ payload: string }} */ { payload }) =>
    appendFileSync('ran.log', `greeted ${payload}\n`),
  );
  // The first starts the workflows, and the second runs their steps.
  await engine.drain({ queue: 'app' });
  await engine.drain({ queue: 'app' });
}
await engine.close();
console.log(JSON.stringify(declared));
