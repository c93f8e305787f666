// Zod probes for `eval` as the contract's schemas are built, and the content security policy reports the probe.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
