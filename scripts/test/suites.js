import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { tool, toolEnvironment } from '../build/tools.js';
import { ROOT, RUNTIME } from '../launcher/checkout.js';
import { announce, SetupError } from '../launcher/messages.js';
import { capture, run } from '../launcher/programs.js';
import { filesUnder } from '../launcher/stamps.js';
import { failureLines, playwrightCounts, totalLine, vitestCounts } from './counts.js';
import { matchesFile, noMatchMessage } from './filter.js';
import { playwrightRun } from './playwright.js';

/** @import { Command } from '../launcher/programs.js' */
/** @import { Counts } from './counts.js' */
/** @import { Filter } from './filter.js' */
/** @import { Steps } from './steps.js' */

const REPORT = join(RUNTIME, `test-report-${process.pid}.json`);

/** Runs the tests that a filter chooses, and counts them. */
export class Suites {
  /** @type {Counts[]} */
  #counts = [];
  #node;
  #filter;

  /**
   * @param {string} node
   * @param {Filter} filter
   */
  constructor(node, filter) {
    this.#node = node;
    this.#filter = filter;
  }

  /** Returns which suites have a file that the filter chooses. */
  select() {
    const list = tool(this.#node, 'vitest', 'list', '--filesOnly', ...this.#filter.paths, '--json');
    const { ok, stdout, stderr } = capture(list, { env: toolEnvironment(this.#node) });
    if (!ok) throw new SetupError(`vitest could not list its files.\n${stderr}`);
    /** @type {{ projectName: string }[]} */
    const files = JSON.parse(stdout);
    return {
      unit: files.some(({ projectName }) => projectName === 'unit'),
      process: files.some(({ projectName }) => projectName === 'process'),
      endToEnd: this.#specs().length > 0,
    };
  }

  /**
   * @param {'unit' | 'process'} project
   * @param {NodeJS.ProcessEnv} env
   */
  runVitest(project, env) {
    announce(`Running the ${project} tests`);
    const { paths, name } = this.#filter;
    const args = [`--project=${project}`, '--passWithNoTests', ...paths, ...(name ? ['-t', name] : [])];
    const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${REPORT}`];
    return this.#run(tool(this.#node, 'vitest', 'run', ...args, ...reporters), env, vitestCounts);
  }

  /** @param {NodeJS.ProcessEnv} env */
  runPlaywright(env) {
    announce('Running the end-to-end tests');
    const { name } = this.#filter;
    const args = [
      '--reporter=list,json',
      '--pass-with-no-tests',
      ...this.#specs(),
      ...(name ? ['-g', name] : []),
    ];
    const suite = playwrightRun(this.#node, { ...env, PLAYWRIGHT_JSON_OUTPUT_FILE: REPORT }, ...args);
    return this.#run(suite.command, suite.env, playwrightCounts);
  }

  /**
   * Prints the steps, the failed tests and the total. A run with no test fails, or a mistyped filter would look like a pass.
   *
   * @param {Steps} steps
   */
  report(steps) {
    steps.report();
    if (steps.allOk() && this.#counts.every(({ passed, failed }) => passed + failed === 0)) {
      console.error(noMatchMessage(this.#filter));
      process.exitCode = 1;
    }
    console.log([...failureLines(this.#counts), totalLine(this.#counts)].join('\n'));
  }

  #specs() {
    return filesUnder(join(ROOT, 'e2e'))
      .map((file) => relative(ROOT, file).replaceAll('\\', '/'))
      .filter((file) => file.endsWith('.spec.ts') && matchesFile(this.#filter, file));
  }

  /**
   * @template Report
   * @param {Command} command
   * @param {NodeJS.ProcessEnv} env
   * @param {(report: Report) => Counts} countsOf
   */
  #run(command, env, countsOf) {
    rmSync(REPORT, { force: true });
    const ok = run(command, { env });
    if (!existsSync(REPORT)) {
      console.error('The test runner wrote no report, so none of its tests are counted.');
      return false;
    }
    this.#counts.push(countsOf(JSON.parse(readFileSync(REPORT, 'utf8'))));
    rmSync(REPORT);
    return ok;
  }
}
