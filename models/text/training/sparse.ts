// A batch's gradient for one table, which is zero in most rows.
import { addRows, ascending } from '../rows.ts';

/** `scale` times the `values` from `at` on. */
export interface RowGradient {
  readonly values: Float32Array;
  readonly at: number;
  readonly scale: number;
}

type Visit = (row: number, gradient: RowGradient) => void;

export interface SparseGradient {
  readonly width: number;
  /** Shows `visit` each row that was touched, and forgets them all. */
  drain(visit: Visit): void;
}

/** `array` if it has `length` places, and otherwise a longer copy. */
function withRoom<Numbers extends Float32Array | Int32Array>(array: Numbers, length: number): Numbers {
  if (length <= array.length) return array;
  const longer = new (array.constructor as new (length: number) => Numbers)(2 * length);
  longer.set(array);
  return longer;
}

/** For a table with one number in a row. */
export class Scalars implements SparseGradient {
  readonly width = 1;
  readonly #values: Float32Array;
  readonly #touched: Uint8Array;
  readonly #rows: Int32Array;
  #count = 0;

  constructor({ length }: Float32Array) {
    this.#values = new Float32Array(length);
    this.#touched = new Uint8Array(length);
    this.#rows = new Int32Array(length + 1);
  }

  add(row: number, amount: number): void {
    // With no branch, which would be guessed wrongly and then wait for memory.
    this.#rows[this.#count] = row;
    this.#count += 1 - this.#touched[row];
    this.#touched[row] = 1;
    this.#values[row] += amount;
  }

  drain(visit: Visit): void {
    for (const row of this.#rows.subarray(0, this.#count)) {
      visit(row, { values: this.#values, at: row, scale: 1 });
      this.#values[row] = this.#touched[row] = 0;
    }
    this.#count = 0;
  }
}

/** For wide rows, gathered one number at a time. */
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

  drain(visit: Visit): void {
    for (const row of this.#rows) {
      visit(row, { values: this.#values, at: this.#places[row], scale: 1 });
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

  drain(visit: Visit): void {
    const { width } = this;
    const block = {
      table: this.#vectors,
      width,
      rows: new Int32Array(this.#reports),
      columns: ascending(width),
    };
    const [weights, sums] = [new Float32Array(this.#reports), new Float32Array(width)];
    // In the table's order, which is the quickest way through memory.
    for (const row of new Int32Array(this.#rows).sort()) {
      let count = 0;
      for (let term = this.#latest[row]; term >= 0; term = this.#before[term]) {
        block.rows[count] = this.#reportOf[term];
        weights[count++] = this.#weightOf[term];
      }
      if (count === 1) visit(row, { values: this.#vectors, at: block.rows[0] * width, scale: weights[0] });
      else {
        addRows(block, weights, sums.fill(0), count);
        visit(row, { values: sums, at: 0, scale: 1 });
      }
      this.#latest[row] = -1;
    }
    this.#vectors.fill(0, 0, this.#reports * width);
    this.#rows.length = this.#reports = this.#terms = 0;
  }
}
