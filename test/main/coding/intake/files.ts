// Synthetic reports about invented patients.
import { PDFDocument } from 'pdf-lib';
import sharp from 'sharp';
import { readReports } from '../../../../main/coding/intake/read.ts';

async function* chunked(bytes, size) {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

export async function collect(source, name) {
  const items = [];
  for await (const item of readReports(source, name)) items.push(item);
  return items;
}

export const read = (name, content, chunkSize?) =>
  collect(chunkSize ? chunked(Buffer.from(content), chunkSize) : Buffer.from(content), name);

/** Each item's text, or its reason. */
export const outcomes = async (name, content) =>
  (await read(name, content)).map((item) => item.text ?? item.reason);

/** Each page is `{ text, picture }`, where `picture` is the share of the page that one covers. */
export async function pdfOf(...pages) {
  const document = await PDFDocument.create();
  const create = { width: 8, height: 8, channels: 3, background: 'grey' };
  for (const { text, picture } of pages) {
    const page = document.addPage();
    if (text) page.drawText(text, { x: 20, y: 800, size: 8 });
    if (picture)
      page.drawImage(await document.embedPng(await sharp({ create }).png().toBuffer()), {
        width: picture * page.getWidth(),
        height: page.getHeight(),
      });
  }
  return document.save();
}

/** An HL7 segment, from its fields by number. */
export const segment = (name, fields) =>
  Array.from(Object.assign([name], fields), (field) => field ?? '').join('|');

export const MSH = 'MSH|^~\\&|LIS|Hill Lab^00D0000000^CLIA|||20240305||ORU^R01^ORU_R01|1|P|2.5.1';
export const PID = 'PID|1||999001111^^^^SS~0042^^^^MR||Quillfeather^Ada^Bree||19600229|F';
export const obr = (number = 'S24-1', fields = {}) =>
  segment('OBR', { 1: 1, 3: number, 7: '202403010930-0500', 22: '20240304', 25: 'F', ...fields });
export const obx = (value, fields = {}) => segment('OBX', { 1: 1, 2: 'TX', 5: value, 11: 'F', ...fields });

const ESCAPES = { '|': 'F', '^': 'S', '~': 'R', '\\': 'E', '&': 'T', '\n': '.br' };
export const escaped = (text) => text.replace(/[|^~\\&\n]/g, (character) => `\\${ESCAPES[character]}\\`);
