import { isAbsolute } from 'node:path';
import type { Catalog } from '../../catalog/catalog.ts';
import { formatCommand, tryOr } from '../../contract/index.ts';
import type { Service } from '../../platform/base/service-manager.ts';
import { platform } from '../../platform/current.ts';
import { findService } from '../../platform/service.ts';
import { typeIfLocal } from '../../platform/user-files/user-files.ts';
import { readAppReport } from './app-report.ts';
import { failed, passed, warning, type CheckResult } from './check-result.ts';

const INSTALL = 'Turn on "Start at login" in the app\'s Settings, or run: lull service install';

const isMissing = (path: string): boolean => tryOr(() => typeIfLocal(path) === 'missing', true);

function checkServicePaths({ command, home }: Service): CheckResult | null {
  const missing = command.find((word) => isAbsolute(word) && word !== home && isMissing(word));
  if (!missing) return null;
  // Repeat the service's flags, or after the reinstall it would no longer serve the console.
  const flags = command.slice(command.lastIndexOf('--standby') + 1);
  const reinstall = formatCommand(['lull', 'service', 'install', ...flags]);
  const message = `The service runs ${missing}, which no longer exists.`;
  return failed(message, `Run again: ${reinstall}`, 'service-program-missing');
}

export async function checkAutostart(
  env: NodeJS.ProcessEnv,
  home: string,
  catalog: Catalog | null,
): Promise<CheckResult> {
  const service = findService(env);
  if (service?.home === home) {
    const problem = checkServicePaths(service);
    if (problem) return problem;
    const lingering = platform.serviceManager?.lingering;
    if (service.enabled)
      return lingering && (await lingering.isOff(env))
        ? warning('The service runs only while you are logged in.', lingering.hint)
        : passed(`The service ${service.file} starts the engine.`);
  }
  const reported = platform.readLoginEntry || !catalog ? null : readAppReport(catalog);
  if (reported?.loginRefusal) return failed(reported.loginRefusal, 'Or run: lull service install');
  if (reported?.startsAtLogin) return passed('The app starts at login, as it last reported.');
  if (!platform.readLoginEntry && reported?.startsAtLogin !== false)
    return warning(
      'No service starts the engine, and only the app can tell whether it starts at login.',
      INSTALL,
    );

  const entry = platform.readLoginEntry?.(env);
  if (entry?.program && isMissing(entry.program))
    return failed(
      `The login entry runs ${entry.program}, which no longer exists.`,
      'Turn "Start at login" off and on again.',
    );
  if (entry) return passed('The app starts at login.');
  const why = !service
    ? ''
    : service.home === home
      ? ' The service is disabled.'
      : ` The service is for ${service.home}.`;
  return warning(
    `Nothing starts Lull with the machine, so after a reboot no schedule runs until you start it.${why}`,
    INSTALL,
  );
}
