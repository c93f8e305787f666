import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { formatCommand } from '../../contract/index.ts';
import { loginEntryFile, serviceFile, serviceLink } from '../../platform/autostart.ts';
import { readService } from '../../platform/service-text.ts';
import { failed, fine, warning, type Finding } from './finding.ts';

const INSTALL = 'Turn on "Start at login" in the app\'s Settings, or run: lull service install';

function read(file: string | null): string {
  return file && existsSync(file) ? readFileSync(file, 'utf8') : '';
}

/** False also where logind cannot be asked. */
function needsLogin(env: NodeJS.ProcessEnv): Promise<boolean> {
  const args = ['show-user', String(process.getuid?.()), '--property=Linger'];
  return new Promise((resolve) =>
    execFile('loginctl', args, { env, timeout: 5000 }, (_error, said) =>
      resolve(said.trim() === 'Linger=no'),
    ),
  );
}

export async function checkAutostart(env: NodeJS.ProcessEnv, home: string): Promise<Finding> {
  const file = serviceFile(env);
  const service = readService(read(file));
  if (service?.home === home) {
    const gone = service.command.find((word) => isAbsolute(word) && word !== home && !existsSync(word));
    if (gone) {
      // Installed again without its flags, it would stop serving the console.
      const flags = service.command.slice(service.command.lastIndexOf('--standby') + 1);
      const again = formatCommand(['lull', 'service', 'install', ...flags]);
      return failed(`The service runs ${gone}, which is no longer there.`, `Run again: ${again}`);
    }
    if (process.platform === 'darwin' || existsSync(serviceLink(env)))
      return (await needsLogin(env))
        ? warning(
            'The service runs only while you are logged in.',
            'To have it start with the machine: sudo loginctl enable-linger "$USER"',
          )
        : fine(`The service ${file} starts the engine.`);
  }
  if (process.platform !== 'linux')
    return warning(
      'No service starts the engine, and only the app can tell whether it starts at login.',
      INSTALL,
    );

  const entry = read(loginEntryFile(env));
  if (entry && !/^(Hidden=true|X-GNOME-Autostart-enabled=false)/m.test(entry)) {
    const [, program] = /^Exec="?(\/[^"\\%\n]*?)(?:"|(?<!Exec=".*) |$)/m.exec(entry) ?? [];
    return program && !existsSync(program)
      ? failed(
          `The login entry runs ${program}, which is no longer there.`,
          'Turn "Start at login" off and on again.',
        )
      : fine('The app starts at login.');
  }
  const why = !service
    ? ''
    : service.home === home
      ? ' The service is disabled.'
      : ` The service is for ${service.home}.`;
  return warning(
    `Nothing starts Lull with the machine, so after a reboot its schedules wait for you.${why}`,
    INSTALL,
  );
}
