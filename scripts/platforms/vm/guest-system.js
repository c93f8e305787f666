import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Empty file systems of the user's, each on a disk of its own, so that flushing one saves nothing on another. */
export const DRIVES = ['photos', 'backup', 'untouched'];

/** Runs each line of the second serial port, in base64, as root. */
const SHELL = `#!/bin/bash
exec </dev/ttyS1 >/dev/ttyS1 2>&1
stty raw -echo clocal
echo '@@ready'
while read -r line; do
  bash -c "$(base64 -d <<<"$line")" </dev/null
  echo "@@exit $?"
done
`;

const FILES = {
  'etc/hostname': 'guest\n',
  'etc/fstab': [
    '/dev/vda / ext4 defaults',
    'LABEL=opt /opt ext4 ro',
    ...DRIVES.map((name) => `LABEL=${name} /mnt/${name} ext4 defaults`),
    '',
  ].join('\n'),
  'usr/local/bin/serial-shell': SHELL,
  'etc/systemd/system/serial-shell.service': '[Service]\nExecStart=/bin/bash /usr/local/bin/serial-shell\n',
  'etc/systemd/system/lull.service': `[Service]
User=user
Environment=LULL_HOME=/home/user/lull
ExecStart=/opt/node/bin/node /opt/lull/scripts/lull.js serve
StandardOutput=journal+console
`,
};

/** An emulated processor would spend a good part of each boot on these. */
const MASKED = ['serial-getty@ttyS0.service', 'getty.target', 'e2scrub_reap.service', 'timers.target'];

const LINKS = {
  'multi-user.target.wants/serial-shell.service': '../serial-shell.service',
  ...Object.fromEntries(MASKED.map((unit) => [unit, '/dev/null'])),
};

/**
 * Adds what the tests need to a Debian system. A test starts the engine with `systemctl start lull`.
 *
 * @param {string} root
 */
export function configureGuest(root) {
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(root, name), text);
  for (const [name, target] of Object.entries(LINKS)) {
    const link = join(root, 'etc/systemd/system', name);
    mkdirSync(dirname(link), { recursive: true });
    rmSync(link, { force: true });
    symlinkSync(target, link);
  }
}
