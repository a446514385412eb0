// What the names in a pack mean outside Hilum.
import { sha256 } from '../../models/packs/folder.ts';
import { spoken } from '../wording.ts';

export type Code = readonly [value: string, scheme: string, meaning: string];

/** PS3.16 §8: a designator that starts with 99 is private. */
export const PRIVATE_SCHEME = '99HILUM';

const EFFUSION: Code = ['60046008', 'SCT', 'Pleural effusion'];

/** NIH's and CheXpert's names, in the sense that they have on a chest radiograph. */
const CODES = new Map<string, Code>([
  ['atelectasis', ['46621007', 'SCT', 'Atelectasis']],
  ['cardiomegaly', ['8186001', 'SCT', 'Cardiomegaly']],
  ['consolidation', ['95436008', 'SCT', 'Lung consolidation']],
  ['edema', ['19242006', 'SCT', 'Pulmonary edema']],
  ['effusion', EFFUSION],
  ['emphysema', ['87433001', 'SCT', 'Pulmonary emphysema']],
  ['fibrosis', ['51615001', 'SCT', 'Fibrosis of lung']],
  ['hernia', ['39839004', 'SCT', 'Diaphragmatic hernia']],
  ['infiltration', ['112121', 'DCM', 'Infiltrate']],
  ['lung opacity', ['112001', 'DCM', 'Opacity']],
  ['mass', ['4147007', 'SCT', 'Mass']],
  ['nodule', ['27925004', 'SCT', 'Nodule']],
  ['pleural effusion', EFFUSION],
  ['pneumonia', ['233604007', 'SCT', 'Pneumonia']],
  ['pneumothorax', ['36118008', 'SCT', 'Pneumothorax']],
]);

/** A name that is not listed has the same private code at every site. */
export function codeOfFinding(name: string): Code {
  const plain = spoken(name).toLowerCase();
  return CODES.get(plain) ?? [`F${sha256(plain).slice(0, 12).toUpperCase()}`, PRIVATE_SCHEME, spoken(name)];
}
