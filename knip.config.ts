import type { KnipConfig } from 'knip';

const config: KnipConfig = {
  // An export of contract/index.ts that nothing imports is dead too.
  includeEntryExports: true,
  ignoreIssues: {
    // A test holds these equal to the core's, whose use is checked.
    'package.json': ['dependencies'],
    // These are used from outside: by the library's users, or by code that loads them by path.
    'core/src/index.ts': ['exports', 'types'],
    'core/src/cli/main.ts': ['exports'],
    'scripts/package/after-pack.js': ['exports'],
    'bench/contestants/{bullmq,lull,plainjob}.js': ['exports'],
  },
  // The `imports` of package.json are read with createRequire(), which knip does not follow.
  // The programs that Lull and its tests start are the system's, not npm's.
  exclude: ['subpaths', 'binaries'],
  workspaces: {
    '.': {
      // Files that are started by their path, not imported.
      entry: [
        'scripts/build/{bundle-cli,bundle-keeper,library-types,old-keeper-path}.js',
        'scripts/package/after-pack.js',
        'scripts/platforms/vm/guest/{logout,media-cuts,memory,power-cuts,priority,reboot,scopes,suspend}.js',
        'scripts/test/rules/main.js',
        'electron/{main,preload}.ts',
        'renderer/src/main.tsx',
        'e2e/console/screenshots.ts',
        'e2e/tour/tour.ts',
        'bench/*.bench.ts',
        'bench/bare-window.cjs',
        'bench/contestants/*.js',
      ],
      paths: { '@lull/core/internal/*': ['./core/src/*/index.ts'] },
      ignoreDependencies: [
        // A workspace, which the build bundles into the app.
        '@lull/core',
        // Run by path, from scripts/build/tools.js.
        'oxlint',
        'oxlint-tsgolint',
        'prettier',
        // The released program in core/test/compat loads it.
        'picomatch',
      ],
    },
    core: {
      ignore: ['test/compat/releases/**'],
      // Loaded with createRequire(), and only where they are needed.
      ignoreDependencies: ['koffi', 'x11'],
      entry: [
        'src/{cli,keeper}/main.ts',
        'src/platform/user-files/helper.ts',
        '{src,test}/**/*.test.ts',
        'test/*.js',
        'test/*/main.ts',
        'test/{crashes,windows/programs}/*.cjs',
        'test/compat/{record.ts,support/*.js}',
        'test/simulation/worker.ts',
      ],
    },
  },
};

export default config;
