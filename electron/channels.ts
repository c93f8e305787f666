/** The IPC channels behind the window's `DesktopApi`. */
export const CHANNELS = {
  call: 'lull:call',
  command: 'lull:command',
  topics: 'lull:topics',
  pickPath: 'lull:pick-path',
  setTheme: 'lull:set-theme',
  startsAtLogin: 'lull:starts-at-login',
  setStartsAtLogin: 'lull:set-starts-at-login',
  saveText: 'lull:save-text',
  quit: 'lull:quit',
} as const;
