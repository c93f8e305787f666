const ALLOW_NOTIFICATIONS: Partial<Record<NodeJS.Platform, string>> = {
  darwin:
    'Allow them in System Settings > Notifications > Lull. macOS shows none from an app that is not signed.',
  win32: 'Allow them in Settings > System > Notifications.',
};
const CAUSE_LENGTH = 300;
const LOGIN_ITEMS = 'System Settings > General > Login Items';

export function describeNotificationRefusal(error: string, system: NodeJS.Platform): string {
  const cause = error.trim().slice(0, CAUSE_LENGTH).replace(/\.$/, '');
  return [
    `The system did not show the latest notification${cause && `: ${cause}`}.`,
    ALLOW_NOTIFICATIONS[system],
  ]
    .filter(Boolean)
    .join(' ');
}

/** Electron does not say when macOS refuses a login item, so its `status` is read back. */
export function describeLoginRefusal(status: string, wasJustAsked: boolean): string | null {
  if (status === 'requires-approval')
    return `macOS does not start Lull at login until you allow it in ${LOGIN_ITEMS}.`;
  if (status === 'enabled' || !wasJustAsked) return null;
  return `macOS refused to start Lull at login, as it may for an app that is not signed. Add Lull yourself in ${LOGIN_ITEMS}.`;
}
