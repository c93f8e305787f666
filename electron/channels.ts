/** The IPC channels behind the window's `Bridge`. */
export const CHANNELS = {
  call: 'lull:call',
  command: 'lull:command',
  topics: 'lull:topics',
  pickPath: 'lull:pick-path',
  saveText: 'lull:save-text',
  quit: 'lull:quit',
} as const;
