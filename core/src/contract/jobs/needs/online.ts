import { LullError } from '../../base/errors.ts';
import type { NeedKind } from './kind.ts';

type OnlineNeed = { type: 'online'; host?: string; port?: number };

const portOf = (address: string): number => Number(address.slice(address.lastIndexOf(':') + 1));
const isPort = (port: number): boolean => port >= 1 && port <= 65_535;

function parseAddress(address: string): OnlineNeed {
  const refusal = (part: string, hint: string): LullError =>
    new LullError('invalid', `The need "online:${address}" has no usable ${part}.`, hint);
  const port = portOf(address);
  if (!isPort(port)) throw refusal('port', 'Give one from 1 to 65535.');
  const host = address.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1');
  if (!/^[^\s/[\]]+$/.test(host)) throw refusal('host', 'Write it like online:nas.local:445.');
  return { type: 'online', host, port };
}

export const online: NeedKind<OnlineNeed> = {
  syntaxes: [
    { usage: 'online', label: 'The network', parse: () => ({ type: 'online' }) },
    {
      usage: 'online:HOST:PORT',
      label: 'A host and port',
      argument: {
        pattern: /.+:\d{1,5}/,
        label: 'Host and port',
        control: 'text',
        placeholder: 'nas.local:445',
        error: 'Give a host and a port, such as nas.local:445.',
        isValid: (address) => !/\s/.test(address) && isPort(portOf(address)),
      },
      parse: parseAddress,
    },
  ],
  toText: ({ host, port }) => (host ? `online:${host.includes(':') ? `[${host}]` : host}:${port}` : 'online'),
  describe: ({ host, port }) => (host ? `${host}:${port} to be online` : 'the network to be online'),
  describeLapse: ({ host, port }) => `${host ? `${host}:${port}` : 'The network'} went offline`,
  isCostly: ({ host }) => host !== undefined,
  onLapse: 'interrupt',
  probe: ({ host, port }, probes) => (host && port ? probes.canConnect(host, port) : probes.hasNetwork()),
};
