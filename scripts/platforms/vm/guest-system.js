import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Empty file systems of the user's, each on a disk of its own, so that flushing one saves nothing on another. */
export const DRIVES = ['photos', 'backup', 'untouched'];

/** Runs each line of the second serial port, in base64, as root. */
const SHELL = `#!/bin/bash
exec </dev/ttyS1 >/dev/ttyS1 2>&1
stty raw -echo clocal
mount -o ro LABEL=opt /opt || exit
for name in ${DRIVES.join(' ')}; do mount --mkdir "LABEL=$name" "/mnt/$name" || exit; done
echo '@@ready'
while read -r line; do
  bash -c "$(base64 -d <<<"$line")" </dev/null
  echo "@@exit $?"
done
`;

const FILES = {
  'etc/hostname': 'guest\n',
  'etc/fstab': '',
  'usr/local/bin/serial-shell': SHELL,
  'etc/systemd/system/serial-shell.service':
    '[Unit]\nDefaultDependencies=no\nFailureAction=reboot-immediate\n[Service]\nExecStart=/bin/bash /usr/local/bin/serial-shell\n',
  'etc/systemd/system/lull.service': `[Unit]
DefaultDependencies=no
[Service]
User=user
Environment=LULL_HOME=/home/user/lull NODE_COMPILE_CACHE=/home/user/compile-cache
ExecStart=/opt/node/bin/node /opt/lull/scripts/lull.js serve
StandardOutput=file:/dev/ttyS0
`,
};

/**
 * Adds what the tests need to a Debian system. It boots no further than the shell, since an emulated processor takes
 * long over the rest. A test starts `lull.service`, and `multi-user.target` if it needs logind or a user's session.
 *
 * @param {string} root
 */
export function configureGuest(root) {
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(root, name), text);
}
