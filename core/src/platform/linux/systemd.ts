import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { LullError } from '../../contract/index.ts';
import { serviceMark, type Service, type ServiceManager } from '../base/service-manager.ts';
import { configFolder } from '../base/user-folders.ts';
import { withoutDescriptors } from '../posix/descriptors.ts';

const SYSTEMCTL = ['systemctl', '--user'];
const UNIT = 'lull.service';

/** See "Command lines" in systemd.service(5). A dollar is expanded in an argument, but not in the program. */
function quoteWord(word: string, index: number): string {
  if (/\p{Cc}/u.test(word) || (index === 0 && /["'\\]/.test(word)))
    throw new LullError(
      'invalid',
      `A service cannot use the path ${JSON.stringify(word)}.`,
      'Use a path without quotes, backslashes or control characters.',
    );
  const escaped = word.replace(/["\\]/g, '\\$&').replace(index === 0 ? /%/g : /[%$]/g, '$&$&');
  return /^[\w@+=:,./-]+$/.test(word) ? word : `"${escaped}"`;
}

function render(service: Service): string {
  return `# ${serviceMark(service)}
[Unit]
Description=Lull, the engine that runs your jobs and schedules
StartLimitIntervalSec=0

[Service]
ExecStart=${service.command.map(quoteWord).join(' ')}
Restart=on-failure
RestartSec=5
# A stop or restart ends only the engine. Commands keep running, and the next engine adopts them.
KillMode=process
# A job that runs out of memory must not stop the engine.
OOMPolicy=continue

[Install]
WantedBy=default.target
`;
}

function isLingeringOff(env: NodeJS.ProcessEnv): Promise<boolean> {
  const args = ['show-user', String(process.getuid?.()), '--property=Linger'];
  return new Promise((resolve) =>
    execFile(...withoutDescriptors('loginctl', args), { env, timeout: 10_000 }, (_error, stdout) =>
      resolve(stdout.trim() === 'Linger=no'),
    ),
  );
}

export const systemd = {
  file: (env) => join(configFolder(env), 'systemd/user', UNIT),
  // The link that `systemctl enable` makes. Making it directly also works with no manager running, as in an image build.
  link: (env) => join(configFolder(env), 'systemd/user/default.target.wants', UNIT),
  render,
  commands: () => ({
    start: [
      [...SYSTEMCTL, 'daemon-reload'],
      [...SYSTEMCTL, 'restart', UNIT],
    ],
    stop: [...SYSTEMCTL, 'stop', UNIT],
    reload: [...SYSTEMCTL, 'daemon-reload'],
    isActive: [...SYSTEMCTL, 'is-active', '--quiet', UNIT],
  }),
  lingering: {
    enable: ['loginctl', '--no-ask-password', 'enable-linger'],
    enableByUser: 'loginctl enable-linger',
    hint: 'To have it start with the machine: sudo loginctl enable-linger "$USER"',
    isOff: isLingeringOff,
  },
} satisfies ServiceManager;
