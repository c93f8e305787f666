// Tries the library at each limit and just past it, and prints what happened. It runs under a memory cap.
import { defineTask, openEngine, taskStep } from '@lull/core';
import { LIMITS } from '@lull/core/internal/contract';

const anything = { parse: (/** @type {any} */ value) => value };
const task = defineTask({ kind: 'any', payload: anything, carry: anything, attempts: 1 });
const engine = openEngine({ home: process.argv[2] ?? '' });

/** Text whose JSON has this length. */
const sized = (/** @type {number} */ length) => 'x'.repeat(length - 2);

engine.handle(task, ({ payload, saveCarry }) => {
  if (payload.carry) saveCarry(sized(payload.carry));
  return { type: 'done', output: payload.result && sized(payload.result) };
});

/** @param {number} id */
async function finish(id) {
  await engine.drain();
  const { state, reason } = engine.job(id);
  if (state !== 'succeeded') throw new Error(reason ?? state);
}

/** @param {any[]} steps */
const start = (steps) => engine.workflows.start({ name: 'w', steps });

/** @type {(depth: number) => any} */
const nested = (depth) => (depth === 1 ? { sleepMs: 1 } : { steps: [nested(depth - 1)] });

/** @type {Record<string, (over: number) => unknown>} */
const cases = {
  payload: (over) => finish(engine.enqueue(task, sized(LIMITS.payloadLength + over)).id),
  carry: (over) => finish(engine.enqueue(task, { carry: LIMITS.payloadLength + over }).id),
  key: (over) => engine.enqueue(task, {}, { key: 'k'.repeat(LIMITS.keyLength + over) }),
  kind: (over) => defineTask({ kind: 'k'.repeat(LIMITS.kindLength + over), payload: anything }),
  name: (over) => engine.setQueue('😀'.repeat(LIMITS.nameLength + over), {}),
  async result(over) {
    const id = start([taskStep(task, { result: LIMITS.resultLength + over })]);
    await finish(engine.workflows.get(id).steps[0]?.jobId ?? 0);
  },
  signal: (over) =>
    engine.workflows.signal(start([{ signal: 'go' }]), 'go', sized(LIMITS.resultLength + over)),
  steps: (over) => start(Array.from({ length: LIMITS.steps + over }, () => ({ sleepMs: 1 }))),
  nesting: (over) => start([nested(LIMITS.stepNesting + over)]),
  loop(over) {
    const group = { steps: [nested(1)] };
    if (over) group.steps.push(group, group);
    start([group]);
  },
  stepPayloads: (over) =>
    start([nested(1), ...[0, over].map((more) => taskStep(task, sized(LIMITS.payloadLength / 2 + more)))]),
};

/** @type {Record<string, string[]>} */
const report = {};
for (const [name, attempt] of Object.entries(cases)) {
  const outcomes = (report[name] = /** @type {string[]} */ ([]));
  for (const over of [0, 1]) {
    try {
      await attempt(over);
      outcomes.push('works');
    } catch (/** @type {any} */ error) {
      outcomes.push(`${error.message} ${error.hint ?? ''}`.trim());
    }
  }
}
await engine.close();
console.log(JSON.stringify(report));
