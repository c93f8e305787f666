import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { networkInterfaces } from 'node:os';

const CONNECT_WITHIN_MS = 5000;

function readTable(path: string): string {
  try {
    return readFileSync(path, 'latin1');
  } catch {
    return '';
  }
}

/** Whether there is a way out: on Linux a default route, elsewhere an address of a real network. It sends nothing. */
export function hasNetwork(): boolean {
  const routes = readTable('/proc/net/route');
  if (routes)
    return (
      /^\S+\s+0{8}\s/m.test(routes) || /^0{32} 00 .* (?!lo$)\S+$/m.test(readTable('/proc/net/ipv6_route'))
    );
  return Object.values(networkInterfaces())
    .flat()
    .some((each) => each && !each.internal && !/^(169\.254\.|fe80:)/.test(each.address));
}

export function answers(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ host, port, timeout: CONNECT_WITHIN_MS });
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
