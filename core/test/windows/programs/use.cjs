// node use.cjs MEGABYTES SECONDS: holds that much memory until it has used that much processor time.
const [megabytes, seconds] = process.argv.slice(2).map(Number);

const held = Buffer.alloc((megabytes ?? 0) * 2 ** 20, 1);
while (process.cpuUsage().user < (seconds ?? 0) * 1e6) held.indexOf(2, held.length - 2 ** 20);
