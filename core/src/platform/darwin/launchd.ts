import { join } from 'node:path';
import { serviceMark, type Service, type ServiceManager } from '../base/service-manager.ts';
import { userHome } from '../base/user-folders.ts';

const LABEL = 'app.lull.engine';
const LOG = 'Library/Logs/lull.log';

/** Without `Interactive`, launchd throttles the processor and disk use of the engine and of every job. */
function render(service: Service): string {
  const escape = (text: string): string => text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);
  const log = escape(join(userHome(process.env), LOG));
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- ${serviceMark(service)} -->
<plist version="1.0">
<dict>
  <key>Label</key><string>${LABEL}</string>
  <key>ProgramArguments</key>
  <array>
${service.command.map((word) => `    <string>${escape(word)}</string>`).join('\n')}
  </array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>AbandonProcessGroup</key><true/>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardOutPath</key><string>${log}</string>
  <key>StandardErrorPath</key><string>${log}</string>
</dict>
</plist>
`;
}

export const launchd: ServiceManager = {
  file: (env) => join(userHome(env), 'Library/LaunchAgents', `${LABEL}.plist`),
  render,
  logCommand: `tail ~/${LOG}`,
  commands(file) {
    const domain = `gui/${process.getuid?.()}`;
    return {
      unload: ['launchctl', 'bootout', domain, file],
      start: [['launchctl', 'bootstrap', domain, file]],
      stop: ['launchctl', 'bootout', `${domain}/${LABEL}`],
    };
  },
};
