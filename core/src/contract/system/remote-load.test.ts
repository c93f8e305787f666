import type { RemoteWorker } from './remotes.ts';
import { expect, test } from 'vitest';
import { loadOf } from './remote-load.ts';

const worker = (state: RemoteWorker['state'], running: number): RemoteWorker => ({
  id: state,
  name: state,
  state,
  running,
  slots: 4,
  load: 0,
  seenAt: '2027-03-02T09:00:00.000Z',
  outdated: false,
  clockAheadMs: 0,
});

test('a silent worker adds no slots', () => {
  const workers = [worker('working', 4), worker('stopping', 1), worker('silent', 0)];
  expect(loadOf([{ handedOver: 1000, workers }])).toEqual({
    handedOver: 1000,
    started: 5,
    unstarted: 995,
    workers: 2,
    slots: 8,
  });
});

test('no more jobs have started than are handed over', () => {
  expect(loadOf([{ handedOver: 1, workers: [worker('working', 4)] }])).toMatchObject({
    started: 1,
    unstarted: 0,
  });
});
