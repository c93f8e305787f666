import { abridge, LullError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import { didYouMean } from '../format/nearest.ts';
import { listOf, textOf, type ValueType } from '../options/value-types.ts';
import { filled, processText } from '../protocol/schemas.ts';
import { atMost } from '../protocol/sizes.ts';
import { EXIT_CODES } from './exit-codes.ts';
import {
  describeExpectation,
  EXPECTATION_SYNTAXES,
  EXPECTATION_USAGE,
  isExpectationType,
  parseExpectation,
} from './expectations.ts';
import { EACH_RUN, type JobOptionEntry } from './job-option.ts';

export const ATTEMPTS_WITH_RETRY_EXIT = 3;

const TYPES = Object.keys(EXPECTATION_SYNTAXES);

const expectationText = processText
  .max(...atMost(LIMITS.expectationLength, 'characters'))
  .regex(new RegExp(`^(?:${TYPES.join('|')}):\\s*\\S`), {
    error: ({ input }) => abridge(`must be ${EXPECTATION_USAGE}, not "${String(input)}"`),
  });

const EXPECTATIONS: ValueType<string[]> = {
  ...listOf(expectationText, LIMITS.expectations),
  unsetBy: 'none-or-blank',
  parse(text) {
    const word = text.split(':', 1)[0] ?? '';
    if (!isExpectationType(word)) {
      const hint = `${didYouMean(word, TYPES)}Give ${EXPECTATION_USAGE}.`;
      throw new LullError('invalid', `There is no expectation "${text}".`, hint);
    }
    parseExpectation(text);
    return [text];
  },
  describe: (texts) => texts.map(describeExpectation).join('; '),
};

const OF_EXIT_CODES = {
  type: EXIT_CODES,
  actions: { ...EACH_RUN, http: 'refuses' },
  refusals: {
    http: [
      'A request has no exit code.',
      'Its HTTP status decides how it ends. To judge the response too, give it an expectation.',
    ],
  },
  target: 'payload',
  workerLevel: 4,
} as const satisfies Partial<JobOptionEntry>;

const resultTemplate = filled.refine(
  (text) => !/(?:^|\/)\.{0,2}$|^~$/.test(text),
  'must end with the name of a file, as in Small/{stem}.jpg',
);

export const RESULT_OPTIONS = {
  out: {
    flag: '--out <file>',
    label: 'Result',
    help: 'the file that it makes: a command writes to {out}, a request saves its response, and only a success puts that in place',
    type: textOf('line', resultTemplate),
    actions: EACH_RUN,
    target: 'payload',
    workerLevel: 5,
  },
  okExit: {
    flag: '--ok-exit <codes>',
    label: 'Succeeds on exit',
    help: 'exit codes that are a success, as 0 is, such as 1,24',
    ...OF_EXIT_CODES,
  },
  warnExit: {
    flag: '--warn-exit <codes>',
    label: 'Warns on exit',
    help: 'exit codes that are a success with a warning, such as 3',
    ...OF_EXIT_CODES,
  },
  skipExit: {
    flag: '--skip-exit <codes>',
    label: 'Skips on exit',
    help: 'exit codes that mean that it did no work, and did not fail',
    ...OF_EXIT_CODES,
  },
  retryExit: {
    flag: '--retry-exit <codes>',
    label: 'Retries on exit',
    help: `the only exit codes to try again after; any other failure is final, and attempts default to ${ATTEMPTS_WITH_RETRY_EXIT}`,
    ...OF_EXIT_CODES,
  },
  expect: {
    flag: '--expect <what>',
    label: 'Expects',
    help: `fail a run that ended well but did not do its work: ${EXPECTATION_USAGE}`,
    type: EXPECTATIONS,
    actions: EACH_RUN,
    target: 'payload',
    workerLevel: 4,
  },
} as const satisfies Record<string, JobOptionEntry>;
