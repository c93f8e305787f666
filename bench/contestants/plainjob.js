import { createRequire } from 'node:module';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { PEERS } from '../../scripts/launcher/checkout.js';

const { better, defineQueue, defineWorker } = createRequire(join(PEERS, 'package.json'))('plainjob');
const logger = { debug() {}, info() {}, warn: console.warn, error: console.error };

export function open({ folder }) {
  const queue = defineQueue({ connection: better(new Database(join(folder, 'plainjob.db'))), logger });
  return {
    add: (data) => queue.add('measured', data),
    addMany: (list) => queue.addMany('measured', list),
    drain(count, handler) {
      const { promise, resolve } = Promise.withResolvers();
      let left = count;
      const onCompleted = () => --left === 0 && resolve();
      const work = (job) => handler(JSON.parse(job.data));
      void defineWorker('measured', work, { queue, logger, onCompleted }).start();
      return promise;
    },
    close: () => {},
  };
}
