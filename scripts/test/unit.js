// npm run test:unit
import { toolEnvironment } from '../build/tools.js';
import { reportFailure } from '../launcher/messages.js';
import { prepareTools } from '../setup/prepare.js';
import { parseFilter } from './filter.js';
import { Steps } from './steps.js';
import { Suites } from './suites.js';

try {
  const filter = parseFilter(process.argv.slice(2));
  const node = await prepareTools();
  const steps = new Steps();
  const suites = new Suites(node, filter);
  // Every test runs, but one with many generated cases tries only the first quarter. npm test tries them all.
  const env = { TIMES: '0.25', ...toolEnvironment(node) };
  await steps.run('unit tests', () => suites.runVitest('unit', env));
  suites.report(steps);
} catch (error) {
  reportFailure(error);
}
