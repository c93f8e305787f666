/** The path by which a Unix process opens its own standard input. */
export const STDIN_PATH = '/dev/stdin';

/** Whether a path means one of this process's descriptors, so that another process would open something else. */
export const namesOwnDescriptor = (path: string): boolean =>
  path === STDIN_PATH || /^\/(dev\/fd|proc\/self)\//.test(path);
