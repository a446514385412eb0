// What the columns of a CSV file, or the keys of a JSON line, say about a report.
import { Refusal } from '../../refusal.ts';
import { headerOf, keyOf } from '../../training/table.ts';
import type { Report, Unread } from '../report.ts';
import { dateOf, sexOf } from './identity.ts';
import { labelsOf } from './labels.ts';
import { receive } from './received.ts';

/** From the clearest names to the vaguest. The first group that a header has must fit one column only. */
export const TEXT_COLUMNS = [
  ['text'],
  ['report text', 'path text', 'pathology text', 'path report text', 'pathology report text', 'full text'],
  ['pathology report', 'path report', 'report body', 'narrative'],
  ['report', 'content', 'body'],
];

/** Where a header has several names of one list, the earliest counts. */
const COLUMNS = {
  id: ['id', 'report id', 'document id'],
  familyName: ['family name', 'last name', 'surname', 'name last', 'patient last name'],
  givenName: ['given name', 'first name', 'forename', 'name first', 'patient first name'],
  fullName: ['patient name', 'full name', 'name'],
  birthDate: ['birth date', 'date of birth', 'dob', 'patient dob'],
  sex: ['sex', 'patient sex', 'sex assigned at birth', 'gender'],
  recordNumber: [
    'record number',
    'medical record number',
    'mrn',
    'patient mrn',
    'patient id',
    'patient id number',
    'patient',
  ],
  facility: ['facility', 'facility name', 'reporting facility', 'hospital', 'laboratory', 'lab'],
  reportNumber: [
    'report number',
    'report no',
    'path report number',
    'accession number',
    'accession no',
    'accession',
  ],
  collectedOn: ['collected on', 'collected', 'collection date', 'date collected', 'specimen date'],
  reportedOn: ['reported on', 'reported', 'report date', 'date reported'],
  kind: ['kind', 'result status', 'report status'],
  site: ['site', 'primary site', 'topography'],
  subsite: ['subsite'],
  laterality: ['laterality'],
  histology: ['histology', 'morphology', 'histologic type icdo3'],
  behavior: ['behavior', 'behaviour', 'behavior code icdo3'],
  grade: ['grade'],
};
type Role = keyof typeof COLUMNS;
export const KNOWN_COLUMNS = Object.values(COLUMNS).flat();

const IDENTIFYING_ROLES: Role[] = [
  'id',
  'familyName',
  'givenName',
  'fullName',
  'recordNumber',
  'reportNumber',
];
const IDENTIFYING =
  /name|\b(ids?|no|ssn|npi|mrn|barcode|alias|address|phone|e?mail)\b|number|identifier|physician|pathologist|doctor|surgeon|provider|clinician|signed/i;
/** "Site name" holds words that the model must be free to learn. */
const CLINICAL =
  /^(primary)?(sub)?(site|histology|morphology|diagnosis|procedure|specimen|test|project|facility|hospital|file)name$/;
const identifies = (column: string): boolean =>
  IDENTIFYING.test(column.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ')) && !CLINICAL.test(keyOf(column));

const NOTHING = /^(#?n\/?a|nan|null|none|unknown|\\n|[-–—.?]+)$/i;
/** Null and Na are family names. */
const NAME_ROLES: Role[] = ['id', 'familyName', 'givenName', 'fullName'];

function textPlaceOf(header: readonly string[]): number {
  for (const names of TEXT_COLUMNS) {
    const found = header.filter((column) => names.some((name) => keyOf(name) === keyOf(column)));
    if (found.length === 1) return header.indexOf(found[0]);
    if (found.length > 1)
      throw new Refusal(
        `There is no clear text column: it could be "${found.join('" or "')}". Name the right one "text".`,
      );
  }
  throw new Refusal('There is no "text" field.');
}

function kindOf(status: string): Report['kind'] {
  if (/^(c$|correct|amend)/i.test(status)) return 'correction';
  return /^addend/i.test(status) ? 'addendum' : 'original';
}

/** Only "Family, Given" and HL7's "Family^Given" say which name is which. Any other stays whole. */
const namesIn = (fullName: string): string[] => fullName.split(/\s*[,^]\s*/);

/** `fallbackId` names a record that has no ID; `where` is its place, for messages. */
export type RecordReader = (cells: readonly string[], fallbackId: string, where: string) => Report | Unread;

/** Refuses a header with no clear text column. */
export function recordReader(columns: readonly string[]): RecordReader {
  const table = headerOf(columns);
  const textAt = textPlaceOf(table.header);
  const places = new Map(Object.entries(COLUMNS).map(([role, names]) => [role, table.column(names)]));
  const identifying = [...columns.keys()].filter(
    (place) => identifies(columns[place]) || IDENTIFYING_ROLES.some((role) => places.get(role) === place),
  );

  return (cells, fallbackId, where) => {
    const warnings: string[] = [];
    const at = (place: number | undefined): string =>
      place === undefined ? '' : (cells.at(place)?.trim() ?? '');
    const cell = (role: Role): string => {
      const value = at(places.get(role));
      return NOTHING.test(value) && !NAME_ROLES.includes(role) ? '' : value;
    };
    // Two patients' numbers can round to the same 1.23E+11.
    const number = (role: Role, what: string): string => {
      if (!/^\d([.,]\d+)?E\+\d+$/i.test(cell(role))) return cell(role).replace(/^(\d+)\.0$/, '$1');
      warnings.push(
        `The ${what} was rounded by a spreadsheet, so it is left blank. Save that column as text.`,
      );
      return '';
    };
    const [familyName, givenName = ''] = namesIn(cell('fullName'));
    const identity = {
      familyName: cell('familyName') || familyName,
      givenName: cell('givenName') || givenName,
      birthDate: dateOf(cell('birthDate'), 'date of birth', warnings),
      sex: sexOf(cell('sex')),
      recordNumber: number('recordNumber', 'record number'),
      facility: cell('facility'),
      reportNumber: number('reportNumber', 'report number'),
      collectedOn: dateOf(cell('collectedOn'), 'collection date', warnings),
      reportedOn: dateOf(cell('reportedOn'), 'report date', warnings),
    };
    const text = at(textAt);
    return receive(
      {
        id: cell('id') || identity.reportNumber || fallbackId,
        text: NOTHING.test(text) ? '' : text,
        identity,
        identifiers: identifying.map(at),
        kind: kindOf(cell('kind')),
        labels: labelsOf(cell, warnings),
        warnings,
      },
      where,
    );
  };
}
