// Newton's method, for a few parameters that each vary on a scale of about 1.
import { range, sum } from 'd3-array';

export interface Surface {
  readonly loss: number;
  readonly gradient: readonly number[];
  /** Positive definite: the Hessian, or Fisher's information in its place. */
  readonly curvature: readonly (readonly number[])[];
}

const MOST_STEPS = 200;
const SWEEPS = 100;
const TOLERANCE = 1e-6;

/** By Gauss–Seidel sweeps, which lead downhill wherever they stop. */
function newtonStep({ gradient, curvature }: Surface): number[] {
  const step = gradient.map(() => 0);
  for (const turn of range(SWEEPS * step.length)) {
    const j = turn % step.length;
    step[j] -= (gradient[j] + sum(step, (along, k) => curvature[j][k] * along)) / curvature[j][j];
  }
  return step;
}

/** A local minimum. A step is at most 1 long, and is halved until it lowers the loss. */
export function minimise(
  surfaceAt: (point: readonly number[]) => Surface,
  start: readonly number[],
): readonly number[] {
  let [point, surface] = [start, surfaceAt(start)];
  let reach = 1;
  for (let turn = 0; turn < MOST_STEPS; turn++) {
    const step = newtonStep(surface);
    const length = Math.hypot(...step);
    const taken = reach * Math.min(length, 1);
    if (taken < TOLERANCE) break;
    const next = point.map((at, j) => at + (step[j] * taken) / length);
    const there = surfaceAt(next);
    if (there.loss < surface.loss) [point, surface, reach] = [next, there, 1];
    else reach /= 2;
  }
  return point;
}
