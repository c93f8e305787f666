const SETTINGS = 'System Settings > Privacy & Security';
// A terminal's permissions go to what it starts. Under launchd the program is Lull's app or Node.
const WHO = 'the program that runs Lull';
/** macOS refuses with EPERM, where a file's own permissions give EACCES. */
const REFUSED = /\bEPERM\b|operation not permitted/i;

const inFilesAndFolders = (setting: string): string =>
  `turn on ${setting} for ${WHO} in ${SETTINGS} > Files & Folders`;

/** How to allow the first guarded place that a text names. */
function findRemedy(text: string, home: string): string | null {
  const names = (folder: string): boolean =>
    text.split(`${home}/${folder}`).some((after, index) => index > 0 && /^($|[/:'"’])/.test(after));
  const folder = ['Documents', 'Desktop', 'Downloads'].find(names);
  if (folder) return inFilesAndFolders(`${folder} Folder`);
  if (names('Library/Mobile Documents')) return inFilesAndFolders('iCloud Drive');
  if (/(^|[\s'"‘])\/Volumes\/./.test(text)) return inFilesAndFolders('Removable Volumes or Network Volumes');
  return ['Library', 'Pictures', '.Trash'].some(names)
    ? `add ${WHO} to ${SETTINGS} > Full Disk Access`
    : null;
}

/** The setting that would lift a refusal in `text`, an error or a command's output. `cwd` counts if it names no place. */
export function explainDenial(text: string, cwd: string, home: string): string | null {
  const refusals = text.split('\n').filter((line) => REFUSED.test(line));
  if (refusals.length === 0) return null;
  const remedy = [...refusals, cwd].map((line) => findRemedy(line, home)).find(Boolean);
  return remedy ? `macOS may be denying access. To allow it, ${remedy}` : null;
}
