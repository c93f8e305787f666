import { LullError } from '../contract/index.ts';
import { LAUNCHD_LABEL } from './autostart.ts';

export interface Service {
  /** The program and its arguments. */
  command: string[];
  home: string;
}

const MARK = 'Written by lull service install:';

/** In a comment, so that a later command can tell what the file starts without parsing it. */
function mark(service: Service): string {
  // Two dashes would end an XML comment.
  return `${MARK} ${JSON.stringify(service).replaceAll('-', '\\u002d')}`;
}

/** Null for a file that Lull did not write. */
export function readService(text: string): Service | null {
  try {
    return JSON.parse(new RegExp(`${MARK} (\\{[^\\n]*\\})`).exec(text)?.[1] ?? '') as Service;
  } catch {
    return null;
  }
}

/** See "Command lines" in systemd.service(5). A dollar is expanded in an argument, but not in the program. */
function systemdWord(word: string, index: number): string {
  if (/\p{Cc}/u.test(word) || (index === 0 && /["'\\]/.test(word)))
    throw new LullError(
      'invalid',
      `A service cannot use the path ${JSON.stringify(word)}.`,
      'Use a plainer one.',
    );
  const escaped = word.replace(/["\\]/g, '\\$&').replace(index === 0 ? /%/g : /[%$]/g, '$&$&');
  return /^[\w@+=:,./-]+$/.test(word) ? word : `"${escaped}"`;
}

export function systemdUnit(service: Service): string {
  return `# ${mark(service)}
[Unit]
Description=Lull, the engine that runs your jobs and schedules
StartLimitIntervalSec=0

[Service]
ExecStart=${service.command.map(systemdWord).join(' ')}
Restart=on-failure
RestartSec=5
# Only the engine is ended at a stop or restart. Commands run on, and the next engine adopts them.
KillMode=process
# A job that runs out of memory must not take the engine with it.
OOMPolicy=continue

[Install]
WantedBy=default.target
`;
}

export function launchdAgent(service: Service): string {
  const escape = (text: string): string => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- ${mark(service)} -->
<plist version="1.0">
<dict>
  <key>Label</key><string>${LAUNCHD_LABEL}</string>
  <key>ProgramArguments</key>
  <array>
${service.command.map((word) => `    <string>${escape(word)}</string>`).join('\n')}
  </array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>AbandonProcessGroup</key><true/>
</dict>
</plist>
`;
}
