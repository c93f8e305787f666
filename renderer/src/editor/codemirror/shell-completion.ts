import type { CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import type { Words } from '../base/editor-props.ts';

/**
 * Completes a placeholder or a variable by its first letters only, since Enter takes the first match: `$HOME` must not
 * become `$LULL_HOME`. For the same reason a bare `$` or `{` lists nothing unless asked.
 */
export function completeShell(context: CompletionContext, words: Words): CompletionResult | null {
  const { text: typed, from } = context.matchBefore(/(?:\$\{?|\{)?\w+|\$\{?|\{/) ?? {
    text: '',
    from: context.pos,
  };
  const isBraced = typed.startsWith('${');
  const offered = Object.entries(words).map(([word, detail]) => ({
    label: isBraced ? word.replace(/^\$(.*)/, '${$1}') : word,
    detail,
  }));
  if (!context.explicit && (!/\w/.test(typed) || typed in words)) return null;
  const options = offered.filter(({ label }) => label.startsWith(typed));
  const rest =
    typed &&
    (typed.includes('{') ? /^\w*\}?/ : /^\w*/).exec(
      context.state.sliceDoc(context.pos, context.pos + 40),
    )?.[0];
  return options.length === 0
    ? null
    : { from, to: context.pos + (rest?.length ?? 0), options, filter: false };
}
