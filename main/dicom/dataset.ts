import { inflateRawSync } from 'node:zlib';
import dicomParser, { type DataSet, type Element } from 'dicom-parser';
import { MAX_BYTES, Refusal } from '../refusal.ts';
import { Tag } from './tags.ts';

export const Syntax = {
  implicit: '1.2.840.10008.1.2',
  explicit: '1.2.840.10008.1.2.1',
  deflated: '1.2.840.10008.1.2.1.99',
  bigEndian: '1.2.840.10008.1.2.2',
} as const;

const PREAMBLE = 128;
const PREFIX = 'DICM';
const META_GROUP = 0x0002;
const FIRST_GROUP = 0x0008;

export interface Dicom {
  readonly dataSet: DataSet;
  readonly syntax: string;
}

const hasPrefix = (bytes: Buffer): boolean => bytes.toString('latin1', PREAMBLE, PREAMBLE + 4) === PREFIX;

/** PS3.10 §7.1, or the older files that start straight at the meta group or at the data set. */
export const isDicom = (bytes: Buffer): boolean =>
  hasPrefix(bytes) || (bytes.length >= 8 && [META_GROUP, FIRST_GROUP].includes(bytes.readUInt16LE()));

export function parseDicom(file: Buffer): Dicom {
  const bare = !hasPrefix(file) && file.readUInt16LE() === FIRST_GROUP;
  const bytes =
    bare || hasPrefix(file) ? file : Buffer.concat([Buffer.alloc(PREAMBLE), Buffer.from(PREFIX), file]);
  const assumed = /^[A-Z]{2}$/.test(file.toString('latin1', 4, 6)) ? Syntax.explicit : Syntax.implicit;
  try {
    // The parser's own copy of the meta group is unreadable once the rest has been inflated.
    const syntax = bare ? assumed : dicomParser.readPart10Header(bytes).string(Tag.TransferSyntaxUID);
    const dataSet = dicomParser.parseDicom(bytes, {
      TransferSyntaxUID: syntax,
      inflater: (all, position) => inflateRawSync(all.subarray(position), { maxOutputLength: MAX_BYTES }),
    });
    return { dataSet, syntax: syntax ?? assumed };
  } catch (cause) {
    throw new Refusal('The DICOM file is cut short or damaged: its elements do not add up.', { cause });
  }
}

export const elementOf = (dataSet: DataSet, tag: string): Element | undefined => dataSet.elements[tag];

export const bytesOf = ({ byteArray }: DataSet, { dataOffset, length }: Element): Uint8Array =>
  byteArray.subarray(dataOffset, dataOffset + length);

/** A coded string, in capitals, or '' where it is absent. */
export const codeOf = (dataSet: DataSet, tag: string): string => dataSet.string(tag)?.toUpperCase() ?? '';

export const firstItem = (dataSet: DataSet, tag: string): DataSet | undefined =>
  elementOf(dataSet, tag)?.items?.at(0)?.dataSet;

/** The first value of a decimal string. A comma for the point is a known fault of some equipment. */
export function decimalOf(dataSet: DataSet, tag: string): number | undefined {
  const text = dataSet.string(tag, 0);
  if (!text) return undefined;
  const value = Number(text.replace(',', '.'));
  if (!Number.isFinite(value))
    throw new Refusal(`The DICOM element (${tag.slice(1, 5)},${tag.slice(5)}) is not a number.`);
  return value;
}
