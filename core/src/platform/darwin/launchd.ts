import { join } from 'node:path';
import { serviceMark, type Service, type ServiceManager } from '../base/service-manager.ts';
import { userHome } from '../base/user-folders.ts';

const LABEL = 'app.lull.engine';

function render(service: Service): string {
  const escape = (text: string): string => text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);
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
</dict>
</plist>
`;
}

export const launchd: ServiceManager = {
  file: (env) => join(userHome(env), 'Library/LaunchAgents', `${LABEL}.plist`),
  render,
  commands(file) {
    const domain = `gui/${process.getuid?.()}`;
    return {
      unload: ['launchctl', 'bootout', domain, file],
      start: [['launchctl', 'bootstrap', domain, file]],
      stop: ['launchctl', 'bootout', `${domain}/${LABEL}`],
    };
  },
};
