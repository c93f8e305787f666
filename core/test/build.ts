import { execSync } from 'node:child_process';

/** Tests start the keeper and the CLI as real processes, which run the built code. */
export default function build(): void {
  execSync('npx tsc -p core', { stdio: 'inherit' });
}
