// Bundles the main process, its worker and the shell. Only packages with native or WebAssembly files stay out.
import { fileURLToPath } from 'node:url';
import { defineConfig, type Plugin } from 'vite';
import manifest from '../package.json' with { type: 'json' };
import { copyOnnxRuntime } from './onnx-runtime.ts';

/** dcmjs-dimse's memorystream calls `new Buffer`, which Node warns of once it is bundled out of node_modules. */
const currentBuffers: Plugin = {
  name: 'current-buffers',
  transform: {
    filter: { id: /node_modules\/memorystream\// },
    handler: (code) =>
      code.replace('new Buffer(this.', 'Buffer.alloc(this.').replaceAll('new Buffer(', 'Buffer.from('),
  },
};

export default defineConfig({
  logLevel: 'warn',
  plugins: [copyOnnxRuntime(), currentBuffers],
  // dcmjs-dimse would take a second copy, whose log could not be silenced.
  resolve: { alias: { dcmjs: fileURLToPath(import.meta.resolve('dcmjs')) } },
  ssr: {
    noExternal: true,
    external: [
      ...Object.keys(manifest.dependencies),
      'electron',
      '@playwright/test',
      '@tensorflow/tfjs-node-gpu',
      // TensorFlow.js requires it only to download a model. Bundled, it would load in every worker.
      'node-fetch',
    ],
  },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/main',
    license: { fileName: 'licences.md' },
    rolldownOptions: {
      input: {
        hilum: 'main/cli/hilum.ts',
        worker: 'main/worker/worker.ts',
        decoder: 'main/worker/decoder.ts',
        'coding-worker': 'main/worker/coding-worker.ts',
        'tuning-worker': 'main/tuning/worker/worker.ts',
        'training-thread': 'main/training/reports/thread.ts',
        'batch-thread': 'main/training/batch-thread.ts',
        shell: 'electron/shell.ts',
      },
      output: { chunkFileNames: '[name]-[hash].js', comments: { jsdoc: false, annotation: false } },
    },
  },
});
