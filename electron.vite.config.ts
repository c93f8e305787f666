import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

export default defineConfig({
  main: {
    build: {
      // Loading the engine's modules one by one would delay the window by a quarter of a second.
      externalizeDeps: false,
      rollupOptions: {
        input: { index: 'electron/main.ts' },
        external: ['better-sqlite3', '@prometheus-io/client', 'bullmq', 'ioredis'],
      },
    },
  },
  preload: {
    // A sandboxed preload cannot be an ES module.
    build: { rollupOptions: { input: { index: 'electron/preload.ts' }, output: { format: 'cjs' } } },
  },
  renderer: {
    root: 'renderer',
    plugins: [react(), tailwindcss()],
    // The content security policy allows no data: URLs.
    build: {
      minify: true,
      license: { fileName: 'LICENSES.txt' },
      chunkSizeWarningLimit: 2000,
      assetsInlineLimit: 0,
      rollupOptions: { input: 'renderer/index.html' },
    },
  },
});
