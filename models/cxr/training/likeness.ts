import { median } from 'd3-array';
import { covariance, inverse, Matrix } from 'ml-matrix';
import type { Arrays } from '../../engine/arrays.ts';
import { distance, type Thumbnail } from '../likeness.ts';

/** Standardised thumbnails vary in fewer directions than they have cells, so the covariance needs a floor. */
const RIDGE = 0.003;

export function fitLikeness(training: readonly Thumbnail[], validation: readonly Thumbnail[]): Arrays {
  const cells = new Matrix(training.map((each) => [...each]));
  const { columns } = cells;
  const precision = inverse(covariance(cells).add(Matrix.eye(columns, columns, RIDGE)));
  const gaussian = {
    mean: { shape: [columns], data: Float32Array.from(cells.mean('column')) },
    precision: { shape: [columns, columns], data: Float32Array.from(precision.to1DArray()) },
  };
  const typical = median(validation, (each) => distance(gaussian, each)) ?? columns;
  return { ...gaussian, typical: { shape: [], data: Float32Array.of(typical) } };
}
