import { expect, test } from 'vitest';
import { readService } from '../platform/base/service-manager.ts';
import { launchd } from '../platform/darwin/launchd.ts';
import { systemd } from '../platform/linux/systemd.ts';

test('a path stays one word in a unit and in an agent', () => {
  const home = '/a b/100%/$HOME/"x"/<--&>';
  const service = { command: ['/opt/$my lull/bin', '--home', home], home };
  expect(systemd.render(service)).toContain(
    String.raw`ExecStart="/opt/$my lull/bin" --home "/a b/100%%/$$HOME/\"x\"/<--&>"`,
  );
  expect(launchd.render(service)).toContain('<string>/a b/100%/$HOME/"x"/&#60;--&#38;&#62;</string>');
  expect([systemd.render(service), launchd.render(service)].map(readService)).toEqual([service, service]);
  expect(() => systemd.render({ command: ['/lull', 'a\nUser=root'], home })).toThrow('cannot use the path');
});
