/** What programs and servers print after their message: closing tags, stack frames and Node's version. */
const TRAILER = /^\s*(<[^<>]*>\s*)+$|^\s+at .*(:\d+|\))( \{)?$|^Node\.js v[\d.]+$/;

/** These also end longer words, such as `TypeError`. */
const NOUNS = 'error|exception';
const PHRASES = 'fatal|failed|cannot|could not|unable to|denied|no such|not found';
const ERROR = new RegExp(String.raw`(${NOUNS})\b|\b(${PHRASES})\b`, 'i');

/** A last word on errors that were stated before it, as rsync and tar print one. */
const SUMMARY = /\bsee (previous|above)\b|\bprevious errors\b|\berror is not recoverable\b/i;
const NONE =
  /(?<![\w.])(0|no|without) (error|failed)|\b(error|failed)( count)?"?[:=] *(0|null|false|none)(?!\w|\.\d)/gi;

/** A path that is a whole line or in quotes can have spaces, if it ends as a file or a folder does. */
const SPACED_PATH =
  /(?<=^|["'])(?!I\/O )(?:[a-z]:)?[^\s:"'/\\]*[/\\][^:"']*(?:\.[a-z]\w{0,4}|[/\\])(?=$|["'])/gi;
const WORD = /(?:(?!\.\.\.)[^\s:;,="'()[\]])+:?/g;
const NAME = /[/\\]|\w[.-]\w/;
/** As in `java.io.IOException` and `zlib.error:`, which look like names of files. */
const ERROR_CLASS = /^[\w.$]+(Error:?|Exception:?|error:|ERROR:)$/;

/** Finds a word in every line that `statesError` accepts and in few others, fast enough to run over all output. */
export const ERROR_HINT = new RegExp(String.raw`(?:${NOUNS}|${PHRASES})(?![\w/\\]|[.-]\w)`, 'gi');

export const isTrailer = (line: string): boolean => TRAILER.test(line);

/** Whether a line of a tail says that something went wrong. A word in a file's name, or a count of none, does not. */
export function statesError(line: string): boolean {
  const said = line.replace(NONE, '_');
  if (!ERROR.test(said) || SUMMARY.test(said) || isTrailer(line)) return false;
  const withoutNames = said
    .replace(SPACED_PATH, '_')
    .replace(WORD, (word) => (NAME.test(word) && !ERROR_CLASS.test(word) ? '_' : word));
  return ERROR.test(withoutNames);
}
