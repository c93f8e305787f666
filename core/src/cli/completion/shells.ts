// Each script hands the typed line to Lull as one argument, and reads back a kind and then a candidate to a line.
// @bomb.sh/tab is passed over because its bash script evals the typed line and expands the candidates, so that a name
// with a space would break, and one with $(…) would run.
import { formatCommand } from '../../contract/index.ts';
import { printable } from '../output/printing.ts';
import type { Candidate } from './names.ts';
import type { TypedLine } from './typed-line.ts';

interface Shell {
  /** `command` runs Lull, so that the script also works where `lull` is an alias. */
  script: (command: string[]) => string;
  /** `word` is the part of the line that bash will replace. */
  format: (candidate: Candidate, line: TypedLine, word: string) => string;
}

const ESCAPES: Record<TypedLine['quote'], (text: string) => string> = {
  '': (text) => text.replace(/[^\p{L}\p{M}\p{N}_@%+=:,./-]/gu, '\\$&'),
  '"': (text) => text.replace(/["$`\\]/g, '\\$&').replaceAll('!', '"\\!"'),
  "'": (text) => text.replaceAll("'", `'\\''`),
};

const bash: Shell = {
  script: (command) => `_lull() {
  local kind line
  COMPREPLY=()
  {
    read -r kind
    while IFS= read -r line; do COMPREPLY+=("$line"); done
  } < <(${formatCommand(command)} completion bash --line="\${COMP_LINE:0:COMP_POINT}" --word="$2" 2>/dev/null)
  case $kind in
    files) compopt -o default ;;
    programs) while IFS= read -r line; do COMPREPLY+=("$line"); done < <(compgen -c -- "$2") ;;
  esac
}
complete -F _lull lull`,
  // Bash quotes nothing itself, and replaces only what follows the last colon, equals sign or open quote.
  format: ([value], { current, quote }, word) => {
    const text = word + ESCAPES[quote](value.slice(current.length));
    // It closes an open quote, unless the text already ends in that character.
    return text.endsWith(quote) ? text + quote : text;
  },
};

const zsh: Shell = {
  // zsh expands an alias before it completes, and a checkout's alias names lull.js.
  script: (command) => `_lull() {
  local -a found
  found=("\${(@f)$(${formatCommand(command)} completion zsh --line="\${words[1,CURRENT-1]} $QIPREFIX$PREFIX" 2>/dev/null)}")
  case $found[1] in
    files) compset -P '--*='; _files ;;
    programs) _command_names -e ;;
    words) shift found; _describe -V lull found ;;
  esac
}
compdef _lull lull lull.js`,
  format: ([value, description]) =>
    [value, printable(description)]
      .filter(Boolean)
      .map((text) => text.replace(/[:\\]/g, '\\$&'))
      .join(':'),
};

const fish: Shell = {
  script: (command) => `function __lull_complete
    set -l line (commandline --current-process --cut-at-cursor | string collect)
    set -l found (${command.map((word) => `'${word.replace(/['\\]/g, '\\$&')}'`).join(' ')} completion fish --line="$line" 2>/dev/null)
    set -l word (commandline --current-token --cut-at-cursor)
    switch "$found[1]"
        case files
            complete --do-complete="__lull_no_such_command $word"
        case programs
            complete --do-complete="$word"
        case words
            string join \\n -- $found[2..-1]
    end
end
complete --command lull --erase
complete --command lull --no-files --keep-order --arguments '(__lull_complete)'`,
  format: ([value, description]) => `${value}\t${printable(description)}`,
};

export const SHELLS = { bash, zsh, fish };
