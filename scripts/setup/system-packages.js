import { announce, SetupError } from '../launcher/messages.js';
import { aptRequirements, planPackages, unresolvedLibraries } from './apt-plan.js';
import { capture, isOnPath, isRoot, run } from '../launcher/programs.js';

const TEST_PROGRAMS = [
  'Xvfb',
  'xvfb-run',
  'xauth',
  'xdotool',
  'dbus-launch',
  'chromium',
  'gio',
  'redis-server',
  'openssl',
  'bindfs',
  'ss',
  'restic',
  'borg',
  'rsync',
  'parallel',
  'script',
  // Saving a job warns if its program is missing, and tests save jobs with these.
  'curl',
  'ssh-agent',
  'tcsh',
  'fish',
  'ffmpeg',
  'zsh',
  'git',
  'identify',
];
// Loaded on demand, so ldd does not list them.
const TEST_LIBRARIES = ['libnotify.so.4', 'libXss.so.1'];

/**
 * @param {string} electron The executable.
 * @param {'app' | 'tests'} purpose
 */
export function ensureSystemPackages(electron, purpose) {
  if (process.platform !== 'linux') return;
  installMissing(() => [
    // With GTK ahead of dbus-x11, apt would install systemd to give it a session bus.
    ...(purpose === 'tests' ? missingForTests() : []),
    ...unresolvedLibraries(capture(['ldd', electron]).stdout),
  ]);
}

/** @param {string[]} names */
export function ensurePrograms(names) {
  installMissing(() => names.filter((name) => !isOnPath(name)));
}

/** @param {() => string[]} findMissing */
function installMissing(findMissing) {
  const missing = findMissing();
  if (missing.length === 0) return;

  const hasApt = isOnPath('apt-get');
  const plan = planPackages(missing, { hasApt, privilege: hasApt ? privilege() : 'none' });
  if (plan.type === 'ask') throw new SetupError(plan.message);

  announce(`Installing system packages with apt-get: ${aptRequirements(missing).join(', ')}`);
  // One unreachable repository fails the update, though the others may have all that is needed.
  run(plan.update);
  const installed = run(plan.install);
  const left = findMissing().join(', ');
  if (left === '') return;
  throw new SetupError(
    installed
      ? `This machine still lacks ${left}. Install the packages that provide them and run this again.`
      : `apt-get could not install ${left}. Fix the cause shown above and run this again.`,
  );
}

function missingForTests() {
  const known = capture(['/sbin/ldconfig', '-p']);
  return [
    ...TEST_PROGRAMS.filter((name) => !isOnPath(name)),
    ...TEST_LIBRARIES.filter((name) => known.ok && !known.stdout.includes(name)),
    // The distribution's Python, since one earlier on PATH would not see its packages.
    ...(capture(['/usr/bin/python3', '-c', 'import dbusmock']).ok ? [] : ['dbusmock']),
  ];
}

function privilege() {
  if (isRoot()) return 'root';
  return capture(['sudo', '-n', 'env', 'apt-get', '--version']).ok ? 'sudo' : 'none';
}
