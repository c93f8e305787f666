import { connect } from 'node:net';

const CONNECT_TIMEOUT_MS = 5000;

export function isPortOpen(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ host, port, timeout: CONNECT_TIMEOUT_MS });
    const finish = (reached: boolean): void => {
      socket.destroy();
      resolve(reached);
    };
    socket
      .once('connect', () => finish(true))
      .once('timeout', () => finish(false))
      .on('error', () => finish(false));
  });
}
