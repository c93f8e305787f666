import { platform } from './current.ts';

/** What to tell someone who leaves commands running. Null unless a logout is known to end them. */
export async function findLogoutWarning(
  env: NodeJS.ProcessEnv,
): Promise<{ message: string; hint: string } | null> {
  const lingering = platform.serviceManager?.lingering;
  // Without a runtime folder Lull was not started in a login, but by cron or in a container.
  if (!lingering || !env.XDG_RUNTIME_DIR || !(await lingering.isOff(env))) return null;
  return {
    message: 'Commands that are left running will not outlast a logout, because lingering is off.',
    hint: `To turn it on: ${lingering.enableByUser}`,
  };
}
