/** A program's name as it is compared: with no folder and no `.exe`, in lower case. Wine's have Windows' form. */
export function plainProgramName(path: string): string {
  return path
    .replace(/^.*[/\\]/s, '')
    .toLowerCase()
    .replace(/\.exe$/, '');
}
