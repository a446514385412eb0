// TensorFlow.js, then the gradients that its core package leaves unregistered. They need the core's flags,
// so the order matters.
export * from '@tensorflow/tfjs-core/dist/index.js';
import '@tensorflow/tfjs-core/dist/register_all_gradients.js';
