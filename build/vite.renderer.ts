import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';

export default defineConfig({
  root: 'renderer',
  logLevel: 'warn',
  plugins: [svelte({ configFile: false })],
  build: {
    outDir: '../dist/renderer',
    emptyOutDir: true,
    reportCompressedSize: false,
    // The page comes from this machine, and Cornerstone's chunk loads after the first paint.
    chunkSizeWarningLimit: 5000,
  },
});
