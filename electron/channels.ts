/** The IPC channels behind the window's `Bridge`. */
export const CHANNELS = {
  call: 'lull:call',
  topics: 'lull:topics',
  pickPath: 'lull:pick-path',
  saveText: 'lull:save-text',
  showNotices: 'lull:show-notices',
  quit: 'lull:quit',
} as const;
