// The CLI's journeys on Windows, for Node's own test runner: vitest needs native parts that only Linux has here.
// `npm run platforms -- wine` runs them. Those with [short] in their name make up its short set.
import './commands.journeys.ts';
import './crashes.journeys.ts';
import './features.journeys.ts';
import './machine.journeys.ts';
import './results.journeys.ts';
import './trees.journeys.ts';
