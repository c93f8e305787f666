import { BlockList, isIP } from 'node:net';
import { LullError, tryOr } from '../../contract/index.ts';
import type { Variables } from '../../platform/base/platform.ts';
import { hostOf, portOf } from './connect.ts';

/** The variables that choose a request's proxy and certificate authorities. */
export interface NetworkVariables {
  login: Variables;
  /** The job's own, with those of its env file. They override the login's. */
  job: Variables;
}

const LOOPBACK = 'localhost,127.0.0.0/8,::1';

function findVariable(variables: Variables, names: string[]): [name: string, value: string] | undefined {
  const name = names.flatMap((each) => [each, each.toUpperCase()]).find((each) => each in variables);
  return name === undefined ? undefined : [name, variables[name]?.trim() ?? ''];
}

function isInRange(address: string, range: string): boolean {
  const [network = '', bits] = range.split('/');
  const family = isIP(address) === 6 ? 'ipv6' : 'ipv4';
  const list = new BlockList();
  return tryOr(() => {
    if (bits === undefined) list.addAddress(network, family);
    else list.addSubnet(network, Number(bits), family);
    return list.check(address, family);
  }, false);
}

/** `list` is in the form of `no_proxy`: `*`, domains with their subdomains, addresses and ranges, with optional ports. */
function isListed(url: URL, list: string): boolean {
  const host = hostOf(url).replace(/\.$/, '');
  return list
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => {
      if (entry === '*') return true;
      const [, name = entry, port] =
        /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
      if (port !== undefined && Number(port) !== portOf(url)) return false;
      return isIP(host) ? isInRange(host, name) : `.${host}`.endsWith(`.${name.replace(/^\*?\.|\.$/g, '')}`);
    });
}

/** The proxy for an address, or null to connect directly. */
export function chooseProxy(url: URL, { login, job }: NetworkVariables): URL | null {
  const names = [`${url.protocol.slice(0, -1)}_proxy`, 'all_proxy'];
  const own = findVariable(job, names);
  // A proxy that is set for the whole login would reach its own machine, and not this one.
  const [name, value] = own ?? (isListed(url, LOOPBACK) ? undefined : findVariable(login, names)) ?? [];
  const [, exempt = ''] = findVariable(job, ['no_proxy']) ?? findVariable(login, ['no_proxy']) ?? [];
  if (!value || isListed(url, exempt)) return null;
  const proxy = URL.parse(value.includes('://') ? value : `http://${value}`);
  if (proxy?.hostname && /^(https?|socks5h?):$/.test(proxy.protocol)) return proxy;
  throw new LullError(
    'invalid',
    `The variable ${name} is not the address of an HTTP, HTTPS or SOCKS5 proxy.`,
    'Correct it, or name the host in no_proxy.',
  );
}
