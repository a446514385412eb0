// Where Hilum's own files are. The build puts every chunk of the main process in dist/main.
import { fileURLToPath } from 'node:url';

const ROOT = new URL(import.meta.url.endsWith('.ts') ? '../' : '../../', import.meta.url);
const locate = (path: string): string => fileURLToPath(new URL(path, ROOT));

export const PACKAGE = locate('.');
export const BUNDLED_PACK = locate('assets/packs/chest');
export const BUNDLED_CODING_PACK = locate('assets/packs/reports');
export const BUNDLED_GATE = locate('assets/packs/gate');
export const SAMPLE_IMAGE = locate('assets/samples/mean-chest.png');
export const PAGE = locate('dist/renderer');
export const WORKER = locate('dist/main/worker.js');
export const DECODER = locate('dist/main/decoder.js');
export const CODING_WORKER = locate('dist/main/coding-worker.js');
export const TUNING_WORKER = locate('dist/main/tuning-worker.js');
export const TRAINING_THREAD = locate('dist/main/training-thread.js');
export const BATCH_THREAD = locate('dist/main/batch-thread.js');
export const COMMAND = locate('dist/main/hilum.js');
export const PEERS = locate('test/bench');
