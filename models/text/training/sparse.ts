// A batch's gradient for one table, which is zero in most rows.
import { addRows, ascending } from '../rows.ts';

export interface SparseGradient {
  readonly width: number;
  /** Shows `visit` each row that was touched, whose gradient starts at `values[at]`, and forgets them all. */
  drain(visit: (row: number, values: Float32Array, at: number) => void): void;
}

/** `array` if it has `length` places, and otherwise a longer copy. */
function withRoom<Numbers extends Float32Array | Int32Array>(array: Numbers, length: number): Numbers {
  if (length <= array.length) return array;
  const longer = new (array.constructor as new (length: number) => Numbers)(2 * length);
  longer.set(array);
  return longer;
}

/** Gathered one number at a time. */
export class Cells implements SparseGradient {
  readonly width: number;
  readonly #rows: number[] = [];
  readonly #places: Int32Array;
  #values = new Float32Array();

  constructor(table: Float32Array, width: number) {
    this.width = width;
    this.#places = new Int32Array(table.length / width).fill(-1);
  }

  add(row: number, column: number, amount: number): void {
    if (this.#places[row] < 0) {
      this.#places[row] = this.#rows.length * this.width;
      this.#values = withRoom(this.#values, this.#rows.push(row) * this.width);
    }
    this.#values[this.#places[row] + column] += amount;
  }

  drain(visit: Parameters<SparseGradient['drain']>[0]): void {
    for (const row of this.#rows) {
      visit(row, this.#values, this.#places[row]);
      this.#places[row] = -1;
    }
    this.#values.fill(0, 0, this.#rows.length * this.width);
    this.#rows.length = 0;
  }
}

/**
 * Σ weights ⊗ vector, over a batch's reports. A row is summed only as it is drained, so the whole gradient, 80 MB
 * at the paper's size, is never written to memory.
 */
export class OuterProducts implements SparseGradient {
  readonly width: number;
  readonly #rows: number[] = [];
  #vectors = new Float32Array();
  #reports = 0;
  /** Each row's terms are a linked list, from its latest. A term has a report, a weight and the term before it. */
  readonly #latest: Int32Array;
  #reportOf = new Int32Array();
  #weightOf = new Float32Array();
  #before = new Int32Array();
  #terms = 0;

  constructor(table: Float32Array, width: number) {
    this.width = width;
    this.#latest = new Int32Array(table.length / width).fill(-1);
  }

  /** Each of `rows`, which differ, gains its weight times `vector` in `columns`. */
  add(rows: Int32Array, weights: Float32Array, columns: Int32Array, vector: Float32Array): void {
    const report = this.#reports++;
    this.#vectors = withRoom(this.#vectors, this.#reports * this.width);
    for (let c = 0; c < columns.length; c++) this.#vectors[report * this.width + columns[c]] = vector[c];
    const first = this.#terms;
    this.#terms += rows.length;
    this.#reportOf = withRoom(this.#reportOf, this.#terms).fill(report, first, this.#terms);
    this.#weightOf = withRoom(this.#weightOf, this.#terms);
    this.#weightOf.set(weights, first);
    this.#before = withRoom(this.#before, this.#terms);
    for (let j = 0; j < rows.length; j++) {
      if (this.#latest[rows[j]] < 0) this.#rows.push(rows[j]);
      this.#before[first + j] = this.#latest[rows[j]];
      this.#latest[rows[j]] = first + j;
    }
  }

  drain(visit: Parameters<SparseGradient['drain']>[0]): void {
    const { width } = this;
    const block = {
      table: this.#vectors,
      width,
      rows: new Int32Array(this.#reports),
      columns: ascending(width),
    };
    const [weights, sums] = [new Float32Array(this.#reports), new Float32Array(width)];
    for (const row of this.#rows) {
      let count = 0;
      for (let term = this.#latest[row]; term >= 0; term = this.#before[term]) {
        block.rows[count] = this.#reportOf[term];
        weights[count++] = this.#weightOf[term];
      }
      addRows(block, weights, sums.fill(0), count);
      visit(row, sums, 0);
      this.#latest[row] = -1;
    }
    this.#vectors.fill(0, 0, this.#reports * width);
    this.#rows.length = this.#reports = this.#terms = 0;
  }
}
