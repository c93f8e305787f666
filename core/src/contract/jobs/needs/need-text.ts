import { LullError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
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
  .regex(patternFor(NEED_SYNTAXES), `must be ${NEED_USAGE}`);

export function splitNeed(need: string): NeedParts {
  const syntax = NEED_SYNTAXES.find((each) => patternFor([each]).test(need));
  if (!syntax) throw new LullError('invalid', `There is no need "${need}".`, `Give ${NEED_USAGE}.`);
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
