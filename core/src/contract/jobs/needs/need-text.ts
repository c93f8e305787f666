import { abridge, LullError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { didYouMean } from '../../format/nearest.ts';
import { listOf, ONE_AT_A_TIME, type ValueType } from '../../options/value-types.ts';
import { processText } from '../../protocol/schemas.ts';
import { atMost } from '../../protocol/sizes.ts';
import type { NeedContext, NeedSyntax } from './kind.ts';
import { NEED_SYNTAXES, type Need } from './need.ts';

/** A need's text, split into its syntax and the text after the first colon. */
export interface NeedParts {
  syntax: NeedSyntax<Need>;
  argument: string;
}

/** Every syntax, for help and messages: "ac, online, … or check:SHELL-LINE". */
export const NEED_USAGE = NEED_SYNTAXES.map(({ usage }) => usage)
  .join(', ')
  .replace(/, ([^,]+)$/, ' or $1');

const keywordOf = ({ usage }: NeedSyntax<Need>): string => usage.replace(/:.*/, '');

function patternFor(syntaxes: NeedSyntax<Need>[]): RegExp {
  const sources = syntaxes.map(
    (each) => keywordOf(each) + (each.argument ? `:(?:${each.argument.pattern.source})` : ''),
  );
  return new RegExp(`^(?:${sources.join('|')})$`, 's');
}

/** One need, as a user writes it. */
export const needText = processText
  .max(...atMost(LIMITS.needLength, 'characters'))
  .regex(patternFor(NEED_SYNTAXES), {
    error: ({ input }) => abridge(`must be ${NEED_USAGE}, not "${String(input)}"`),
  });

export const isNeed = (text: string): boolean => needText.safeParse(text).success;

/** The need that a text is the argument of, if only one syntax would take it. */
function withKeyword(text: string): string | undefined {
  const isPath = /^(~|\.\.?|[A-Za-z]:)?[\\/]/.test(text);
  const [only, ...others] = NEED_SYNTAXES.filter((syntax) => {
    const takes = (argument: string): boolean =>
      patternFor([syntax]).test(`${keywordOf(syntax)}:${argument}`);
    // A syntax that takes any words says nothing of what was meant.
    return isPath ? syntax.argument?.control === 'folder' : takes(text) && !takes('any words');
  });
  return only && others.length === 0 ? `${keywordOf(only)}:${text}` : undefined;
}

/** How to mend a text that is no need. */
function suggestNeed(text: string): string {
  const parts = text.trim().split(/\s*[,;]\s*|\s+/);
  if (parts.length > 1 && parts.every(isNeed)) return ONE_AT_A_TIME;
  const [, word = '', argument = ''] = /^([^:=\s]*)[:=\s]*(.*)$/s.exec(text.trim()) ?? [];
  const keyword = word.toLowerCase();
  const meant = [argument ? `${keyword}:${argument}` : keyword, withKeyword(text) ?? ''].find(isNeed);
  if (meant) return `Did you mean "${meant}"?`;
  const syntax = NEED_SYNTAXES.findLast((each) => keywordOf(each) === keyword);
  if (syntax) return `Write it as ${syntax.usage}. ${syntax.argument?.error ?? ''}`.trim();
  return `${didYouMean(word, NEED_SYNTAXES.map(keywordOf))}Give ${NEED_USAGE}.`;
}

export function splitNeed(need: string): NeedParts {
  const syntax = NEED_SYNTAXES.find((each) => patternFor([each]).test(need));
  if (!syntax)
    throw new LullError(
      'invalid',
      `There is no need "${need}".`,
      need.length > LIMITS.needLength ? `Give ${NEED_USAGE}.` : suggestNeed(need),
    );
  return { syntax, argument: need.slice(keywordOf(syntax).length + 1) };
}

/** The reverse of `splitNeed`. Throws the field's error if the argument does not fit the syntax. */
export function formatNeed({ syntax, argument }: NeedParts): string {
  if (!syntax.argument) return syntax.usage;
  const need = `${keywordOf(syntax)}:${argument}`;
  if (patternFor([syntax]).test(need) && syntax.argument.isValid?.(argument) !== false) return need;
  throw new LullError('invalid', syntax.argument.error);
}

export function parseNeed(need: string, context: NeedContext): Need {
  const { syntax, argument } = splitNeed(need);
  return syntax.parse(argument, context);
}

export const NEEDS: ValueType<string[]> = {
  ...listOf(needText, LIMITS.needs),
  unsetBy: 'none-or-blank',
  parse(text) {
    splitNeed(text);
    return [text];
  },
};
