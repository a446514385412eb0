// Files for tests, all made from the project's own sample picture.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { Tag } from '../main/dicom/tags.ts';
import { SAMPLE_IMAGE } from '../main/locations.ts';

export const SIDE = 640;

export const chest = (change = (image) => image) => change(sharp(SAMPLE_IMAGE).toColourspace('b-w'));

export const CHEST = await chest().raw().toBuffer();

/** A folder for one test, and how to remove it. */
export function scratch(onFinished) {
  const folder = mkdtempSync(join(tmpdir(), 'hilum-test-'));
  onFinished(() => rmSync(folder, { recursive: true, force: true }));
  return {
    folder,
    path: (name) => join(folder, name),
    write(name, content) {
      writeFileSync(join(folder, name), content);
      return join(folder, name);
    },
  };
}

const words = (values) => Buffer.from(Uint16Array.from(values).buffer);

/** Implicit VR little endian. A number or a list of them is US, and an object is a sequence of one item. */
function encode(elements) {
  const element = (group, number, value) =>
    Buffer.concat([words([group, number, value.length & 0xffff, value.length >>> 16]), value]);
  return Buffer.concat(
    Object.entries(elements)
      .filter(([, value]) => value !== undefined)
      .map(([keyword, value]) => [Tag[keyword], value])
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([tag, value]) => {
        let bytes;
        if (typeof value === 'string')
          bytes = Buffer.from(Buffer.byteLength(value) % 2 ? `${value} ` : value);
        else if (typeof value === 'number' || Array.isArray(value)) bytes = words([value].flat());
        else if (ArrayBuffer.isView(value))
          bytes = Buffer.from(value.buffer, value.byteOffset, value.byteLength);
        else bytes = element(0xfffe, 0xe000, encode(value));
        return element(parseInt(tag.slice(1, 5), 16), parseInt(tag.slice(5), 16), bytes);
      }),
  );
}

/** An adult PA chest of an invented patient, unless `changes` say otherwise. */
export function dicom(changes = {}) {
  const syntax = Buffer.from('1.2.840.10008.1.2\0');
  return Buffer.concat([
    Buffer.alloc(128),
    Buffer.from('DICM'),
    words([2, 0x10]),
    Buffer.from('UI'),
    words([syntax.length]),
    syntax,
    encode({
      SpecificCharacterSet: 'ISO_IR 192',
      SOPInstanceUID: '2.25.3',
      StudyInstanceUID: '2.25.1',
      StudyDate: '20260314',
      Modality: 'DX',
      PatientName: 'Example^Ada',
      PatientID: 'P1',
      PatientSex: 'F',
      PatientAge: '061Y',
      BodyPartExamined: 'CHEST',
      ViewPosition: 'PA',
      SamplesPerPixel: 1,
      PhotometricInterpretation: 'MONOCHROME2',
      Rows: SIDE,
      Columns: SIDE,
      BitsAllocated: 8,
      BitsStored: 8,
      HighBit: 7,
      PixelRepresentation: 0,
      WindowCenter: '128',
      WindowWidth: '256',
      PixelData: CHEST,
      ...changes,
    }),
  ]);
}
