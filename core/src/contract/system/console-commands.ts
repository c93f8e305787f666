interface Entry {
  /** The native menu that lists it. */
  menu: 'File' | 'View' | 'Go' | 'Work' | 'Help';
  title: string;
  /** Other words that find it in the palette. */
  aliases?: string;
  /** Handled by the page, so it must not be one that a browser reserves. A space separates the keys of a sequence. */
  keys?: string;
  /** Handled by the native menu, so only the desktop app has it. */
  accelerator?: string;
}

const TABLE = {
  'new-job': {
    menu: 'File',
    title: 'New job',
    aliases: 'add run command',
    keys: 'n j',
    accelerator: 'Mod+N',
  },
  'new-schedule': {
    menu: 'File',
    title: 'New schedule',
    aliases: 'add cron',
    keys: 'n s',
  },
  'new-batch': { menu: 'File', title: 'New batch', aliases: 'add folder files', keys: 'n b' },
  'new-workflow': { menu: 'File', title: 'New workflow', aliases: 'add write steps', keys: 'n w' },
  'new-queue': { menu: 'File', title: 'New queue', aliases: 'add', keys: 'n q' },
  'set-up-backup': { menu: 'File', title: 'Set up a backup', aliases: 'new starter restic borg rsync drive' },
  'import-crontab': { menu: 'File', title: 'Import crontab', aliases: 'paste', keys: 'n c' },

  overview: { menu: 'Go', title: 'Overview', aliases: 'home timeline', keys: 'g o', accelerator: 'Mod+1' },
  queues: { menu: 'Go', title: 'Queues', aliases: 'jobs', keys: 'g q', accelerator: 'Mod+2' },
  batches: { menu: 'Go', title: 'Batches', aliases: 'folders', keys: 'g b', accelerator: 'Mod+3' },
  schedules: { menu: 'Go', title: 'Schedules', aliases: 'cron', keys: 'g s', accelerator: 'Mod+4' },
  missed: { menu: 'Go', title: 'Missed', aliases: 'ledger', keys: 'g m', accelerator: 'Mod+5' },
  workflows: { menu: 'Go', title: 'Workflows', aliases: 'approve', keys: 'g w', accelerator: 'Mod+6' },
  notices: { menu: 'Go', title: 'Notices', aliases: 'notifications', keys: 'g n', accelerator: 'Mod+7' },
  recovery: { menu: 'Go', title: 'Recovery', aliases: 'crash', keys: 'g r', accelerator: 'Mod+8' },
  system: { menu: 'Go', title: 'System', aliases: 'engine timers', keys: 'g y', accelerator: 'Mod+9' },
  search: {
    menu: 'Go',
    title: 'Search output',
    aliases: 'find text logs grep',
    keys: 'g /',
    accelerator: 'Mod+Shift+F',
  },
  settings: {
    menu: 'Go',
    title: 'Settings',
    aliases: 'preferences theme login backup restore config export apply',
    keys: 'g ,',
    accelerator: 'Mod+,',
  },
  back: { menu: 'Go', title: 'Back', aliases: 'previous', accelerator: 'Mod+[' },
  forward: { menu: 'Go', title: 'Forward', accelerator: 'Mod+]' },
  week: { menu: 'Go', title: "This machine's week", aliases: 'asleep awake idle usual rehearsal' },
  'failed-jobs': { menu: 'Go', title: 'Failed jobs', aliases: 'retry failures', keys: 'g f' },
  'latest-failure': { menu: 'Go', title: 'Latest failure', aliases: 'last error why', keys: 'g e' },
  'slowed-schedules': {
    menu: 'Go',
    title: 'Slowed most',
    aliases: 'schedules slower slowest slowdown trend',
    keys: 'g t',
  },
  'late-runs': { menu: 'Go', title: 'Late runs', aliases: 'why started delayed receipt', keys: 'g l' },

  // These act on every queue, so they have no keys that could be pressed by accident.
  drain: { menu: 'Work', title: 'Drain all queues' },
  recover: { menu: 'Work', title: 'Recover' },
  pause: { menu: 'Work', title: 'Pause for an hour' },
  resume: { menu: 'Work', title: 'Resume', aliases: 'unpause continue' },

  palette: { menu: 'View', title: 'Command palette', keys: 'Mod+K' },
  filter: {
    menu: 'View',
    title: 'Search this list',
    aliases: 'filter find',
    keys: '/',
    accelerator: 'Mod+F',
  },
  shortcuts: {
    menu: 'Help',
    title: 'Keyboard shortcuts',
    aliases: 'help keys',
    keys: '?',
    accelerator: 'Mod+/',
  },
} satisfies Record<string, Entry>;

export type ConsoleCommandId = keyof typeof TABLE;

export interface ConsoleCommand extends Entry {
  id: ConsoleCommandId;
}

/** What the palette, the shortcuts, their help and the native menus offer. Mod is ⌘ on macOS, and Ctrl elsewhere. */
export const CONSOLE_COMMANDS: readonly ConsoleCommand[] = Object.entries(TABLE).map(([id, entry]) => ({
  id: id as ConsoleCommandId,
  ...entry,
}));
