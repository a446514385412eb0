// Results go to standard output; everything else goes to standard error.
import type { PrecisionChoice, PrecisionRequest } from '../../models/cxr/precision.ts';
import type { DeviceChoice, DeviceRequest } from '../../models/engine/device.ts';
import { messageOf } from '../refusal.ts';

export const Exit = { done: 0, refused: 1, wrongCall: 2 } as const;

/** The command cannot start as it was called. */
export class WrongCall extends Error {}

/** For `catch`, on a step that fails only if an option names something unusable. */
export function blameCall(cause: unknown): never {
  throw new WrongCall(messageOf(cause), { cause });
}

export interface CommonOptions {
  readonly json?: boolean;
  readonly device: DeviceRequest;
  readonly precision?: PrecisionRequest;
}

/** File names and headers are users' text: a control character in them must not reach the terminal. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, '�');

export function print({ json }: { readonly json?: boolean }, record: object, text: string): void {
  process.stdout.write(`${json ? JSON.stringify(record) : printable(text)}\n`);
}

export function note(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function noteDevice({
  device,
  reason,
  precision,
}: DeviceChoice & { precision?: PrecisionChoice }): void {
  const bytes = precision?.precision === 'int8' ? ', in 8 bits' : '';
  note(`Using ${device === 'tensorflow' ? 'TensorFlow' : `the ${device.toUpperCase()}`}${bytes}: ${reason}.`);
}

/** Names an input that was left out, and makes the command end with the code for that. */
export function noteRefusal({ file, reason }: { file: string; reason: string }): void {
  note(`${file}: ${reason}`);
  process.exitCode = Exit.refused;
}

export const percent = (share: number | null): string =>
  share === null ? '–' : `${(100 * share).toFixed(1)}%`;

export function table(rows: readonly (readonly string[])[]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
