import { sort } from 'd3-array';
import { mapValues, pick, under, within, zeros, type Arrays, type NdArray, type Shape } from './arrays.ts';
import { compile, runOnce, type Device, type Resident } from './program.ts';
import * as tf from './tf.ts';

export type Weights = Readonly<Record<string, tf.Tensor>>;

const BETA_1 = 0.9;
const BETA_2 = 0.999;
const EPSILON = 1e-8;

export interface Objective<Input extends string> {
  readonly batchShapes: Readonly<Record<Input, Shape>>;
  /** The loss, and new values for any weights that gradients do not train (running statistics). */
  loss(weights: Weights, batch: Readonly<Record<Input, tf.Tensor>>): { loss: tf.Tensor; updates?: Weights };
  /** Decoupled weight decay (AdamW), applied to filters and matrices but not to biases. */
  readonly decay: number;
}

/** All that a step changes. With the number of steps taken, it is enough to resume exactly. */
export function initialState(weights: Arrays, trained: (name: string) => boolean = () => true): Arrays {
  const moments = mapValues(pick(weights, trained), ({ shape }) => zeros(shape));
  return { ...under('weight', weights), ...under('mean', moments), ...under('square', moments) };
}

export const weightsOf = <Value>(state: Readonly<Record<string, Value>>): Record<string, Value> =>
  within('weight', state);

/** One step of AdamW (Loshchilov and Hutter, 2019). `schedule` is [rate, 1 − β₁ᵗ, 1 − β₂ᵗ]. */
export function adamStep<Input extends string>(
  objective: Objective<Input>,
  state: Weights,
  batch: Readonly<Record<Input, tf.Tensor>>,
  schedule: tf.Tensor,
): { loss: tf.Tensor; state: Weights } {
  const weights = weightsOf(state);
  const names = Object.keys(within('mean', state));
  let updated: Weights = {};
  const { value: loss, grads } = tf.valueAndGrads((...trained: tf.Tensor[]) => {
    const current = { ...weights, ...Object.fromEntries(names.map((name, i) => [name, trained[i]])) };
    const { loss, updates = {} } = objective.loss(current, batch);
    updated = mapValues(updates, (value) => tf.keep(tf.clone(value)));
    return loss;
  })(names.map((name) => weights[name]));
  // They were kept past the end of the tape. Copies belong to the caller's scope, and are freed with it.
  const next = under('weight', mapValues(updated, tf.clone));
  tf.dispose(Object.values(updated));

  const [rate, meanBias, squareBias] = tf.split(schedule, 3).map((part) => tf.reshape(part, []));
  const stride = tf.div(tf.mul(rate, tf.sqrt(squareBias)), meanBias);
  const floor = tf.mul(EPSILON, tf.sqrt(squareBias));
  const shrink = tf.sub(1, tf.mul(rate, objective.decay));
  const blend = (old: tf.Tensor, fresh: tf.Tensor, beta: number): tf.Tensor =>
    tf.add(tf.mul(old, beta), tf.mul(fresh, 1 - beta));
  // ONNX Runtime works back from the last output. Ending on the first gradient to be found lets it finish each
  // layer, and free its activations, before it starts on the one below.
  for (const [name, gradient] of sort(
    names.map((name, i) => [name, grads[i]] as const),
    ([, { id }]) => -id,
  )) {
    const mean = blend(state[`mean.${name}`], gradient, BETA_1);
    const square = blend(state[`square.${name}`], tf.square(gradient), BETA_2);
    const decayed = weights[name].rank > 1 ? tf.mul(weights[name], shrink) : weights[name];
    next[`mean.${name}`] = mean;
    next[`square.${name}`] = square;
    next[`weight.${name}`] = tf.sub(decayed, tf.div(tf.mul(mean, stride), tf.add(tf.sqrt(square), floor)));
  }
  return { loss, state: { ...pick(state, (key) => !(key in next)), ...next } };
}

export interface Optimiser<Input extends string> {
  /** Takes step number `step`, counted from 0, and returns the loss before it. */
  step(batch: Readonly<Record<Input, NdArray>>, step: number, rate: number): Promise<number>;
  read(): Promise<Arrays>;
  /** Goes on from another state of the same shapes. */
  reset(state: Arrays): Promise<void>;
  release(): Promise<void>;
}

/** PyTorch's filters are [output, input, height, width]. Between steps they lie as TensorFlow.js convolves with them. */
const turned =
  (axes: number[]) =>
  (state: Weights): Weights =>
    mapValues(state, (value) => (value.rank === 4 ? tf.transpose(value, axes) : value));
const toWorkingOrder = turned([2, 3, 1, 0]);
const toStoredOrder = turned([3, 2, 0, 1]);

/** Compiles a whole training step as one program. The state stays on the device between steps. */
export async function createOptimiser<Input extends string>(
  objective: Objective<Input>,
  initial: Arrays,
  device: Device,
): Promise<Optimiser<Input>> {
  const first = await runOnce(toWorkingOrder, initial, device);
  const stateShapes = mapValues(under('state', first), ({ shape }) => shape);
  const program = await compile<string, string, `state.${string}`>(
    (inputs) => {
      const before = toStoredOrder(within('state', inputs));
      const { loss, state } = adamStep(objective, before, inputs, inputs.schedule);
      return { loss, ...under('state', toWorkingOrder(state)) };
    },
    { ...stateShapes, ...objective.batchShapes, schedule: [3] },
    device,
    { keep: Object.keys(stateShapes) as `state.${string}`[] },
  );

  let state: Readonly<Record<string, NdArray | Resident>> = first;
  const replace = (next: typeof state): void => {
    for (const value of Object.values(state)) if ('dispose' in value) value.dispose();
    state = next;
  };
  return {
    async step(batch, step, rate) {
      const schedule = {
        shape: [3],
        data: Float32Array.of(rate, 1 - BETA_1 ** (step + 1), 1 - BETA_2 ** (step + 1)),
      };
      const outputs = await program.run({ ...under('state', state), ...batch, schedule });
      replace(within('state', outputs));
      const [loss] = outputs.loss.data;
      if (!Number.isFinite(loss)) throw new Error(`Training diverged at step ${step + 1}. Try a lower rate.`);
      return loss;
    },
    // The Node binding cannot download a GPU buffer, but a program can take one in and give it back.
    read: () => runOnce(toStoredOrder, state, device),
    reset: async (next) => replace(await runOnce(toWorkingOrder, next, device)),
    async release() {
      replace({});
      await program.release();
    },
  };
}
