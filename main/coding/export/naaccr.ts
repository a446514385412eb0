// Confirmed reports as NAACCR XML: version 26, specification 1.8.
import { groups } from 'd3-array';
import { format } from 'date-fns/format';
import { create } from 'xmlbuilder2';
import type { Identity } from '../report.ts';
import { gradesOf, isDate, LIMITS, tooLong, type ExportRecord, type Limited, type Tumour } from './record.ts';

const NAMESPACE = 'http://naaccr.org/naaccrxml';
const VERSION = '260';
/** The full abstract is the only type of new record that has both names and pathology items. */
const RECORD_TYPE = 'A';
const TEXT_LENGTH = 4000;
/** What XML 1.0 section 2.2 forbids, lone surrogates included. */
const FORBIDDEN = /[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

/** Values by their naaccrId. A blank one is not written. */
type Items = Record<string, string>;
type Element = ReturnType<typeof create>;

const dateItem = (date: string): string => (isDate(date) ? date.replaceAll('-', '') : '');
const dayOf = (time: Date): string => (Number.isNaN(time.getTime()) ? '' : format(time, 'yyyyMMdd'));

/** A cut identifier could be another patient's, so one that is too long goes into the remarks instead. */
const fitting = (identity: Identity, key: Limited): string =>
  tooLong(identity).includes(key) ? '' : identity[key];

/** Both ends of a long text are kept, since laboratories put the diagnosis first or last. */
function excerpt(text: string): string {
  const gap = '\n[The middle of this text is left out.]\n';
  const half = (TEXT_LENGTH - gap.length) >> 1;
  return text.length <= TEXT_LENGTH ? text : text.slice(0, half) + gap + text.slice(-half);
}

/** The records of each patient. Names never join records, and two dates of birth keep them apart. */
function patientsOf(records: readonly ExportRecord[]): ExportRecord[][] {
  const numbered = groups(records, (record) => {
    const { facility, recordNumber, birthDate } = record.identity;
    // With no facility, the same number could be from two hospitals.
    if (!recordNumber || !(facility || birthDate)) return record;
    return JSON.stringify([facility.toLowerCase(), recordNumber, facility ? '' : birthDate]);
  });
  return numbered.flatMap(([, same]) => {
    const byBirth = groups(same, ({ identity }) => identity.birthDate);
    return byBirth.filter(([date]) => date).length > 1 ? byBirth.map(([, some]) => some) : [same];
  });
}

function patientItems(records: readonly ExportRecord[]): Items {
  const latest = (item: (identity: Identity) => string): string =>
    records
      .toSorted((a, b) => a.decidedAt.localeCompare(b.decidedAt))
      .map(({ identity }) => item(identity))
      .findLast(Boolean) ?? '';
  return {
    nameLast: latest((identity) => fitting(identity, 'familyName')),
    nameFirst: latest((identity) => fitting(identity, 'givenName')),
    dateOfBirth: latest(({ birthDate }) => dateItem(birthDate)),
    sexAssignedAtBirth: { M: '1', F: '2' }[latest(({ sex }) => sex)] ?? '9',
  };
}

function tumourItems(
  { identity, text, decidedBy, decidedAt }: ExportRecord,
  tumour: Tumour,
  now: Date,
): Items {
  const remarks = [
    ...tooLong(identity).map((key) => `Full ${LIMITS[key].words}: ${identity[key]}`),
    identity.facility && `Facility: ${identity.facility}`,
    decidedBy && `Confirmed in Hilum by ${decidedBy}`,
  ];
  return {
    primarySite: tumour.subsite.replace('.', ''),
    laterality: tumour.laterality,
    histologicTypeIcdO3: tumour.histology,
    behaviorCodeIcdO3: tumour.behavior,
    ...gradesOf(tumour),
    dateOfDiagnosis: dateItem(tumour.diagnosedOn),
    // Item 540 is a facility's number, not its name.
    reportingFacility: /^\d{1,10}$/.test(identity.facility) ? identity.facility.padStart(10, '0') : '',
    medicalRecordNumber: fitting(identity, 'recordNumber'),
    pathReportNumber1: fitting(identity, 'reportNumber'),
    // Its type is dateTime, which has the hyphens that type date does not.
    pathDateSpecCollect1: isDate(identity.collectedOn) ? identity.collectedOn : '',
    dateCaseCompleted: dayOf(new Date(decidedAt)),
    dateCaseReportExported: dayOf(now),
    textDxProcPath: excerpt(text),
    textRemarks: excerpt(remarks.filter(Boolean).join('\n')),
  };
}

function addItems(parent: Element, items: Items): Element {
  for (const [naaccrId, raw] of Object.entries(items)) {
    const value = raw.replace(FORBIDDEN, '').trim();
    // xmlbuilder2 leaves alone an ampersand that looks like the start of an entity, so all are escaped here.
    if (value) parent.ele('Item', { naaccrId }).txt(value.replaceAll('&', '&amp;'));
  }
  return parent;
}

export function toNaaccrXml(records: readonly ExportRecord[], now: Date): string {
  const root = create({ version: '1.0', encoding: 'UTF-8' }).ele(NAMESPACE, 'NaaccrData', {
    baseDictionaryUri: `${NAMESPACE}/naaccr-dictionary-${VERSION}.xml`,
    recordType: RECORD_TYPE,
    timeGenerated: now.toISOString(),
    specificationVersion: '1.8',
  });
  addItems(root, { recordType: RECORD_TYPE, naaccrRecordVersion: VERSION });
  for (const own of patientsOf(records)) {
    const patient = addItems(root.ele('Patient'), patientItems(own));
    for (const record of own)
      for (const tumour of record.tumours) addItems(patient.ele('Tumor'), tumourItems(record, tumour, now));
  }
  return `${root.end({ prettyPrint: true })}\n`;
}
