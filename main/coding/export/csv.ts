// Confirmed reports as CSV that is safe to open in a spreadsheet: one row a tumour.
import Papa from 'papaparse';
import { gradesOf, type ExportRecord, type Tumour } from './record.ts';

const COLUMNS: Record<string, (record: ExportRecord, tumour: Tumour, place: number) => string> = {
  'Family name': ({ identity }) => identity.familyName,
  'Given name': ({ identity }) => identity.givenName,
  'Birth date': ({ identity }) => identity.birthDate,
  Sex: ({ identity }) => identity.sex,
  'Record number': ({ identity }) => identity.recordNumber,
  Facility: ({ identity }) => identity.facility,
  'Report number': ({ identity }) => identity.reportNumber,
  'Collected on': ({ identity }) => identity.collectedOn,
  'Reported on': ({ identity }) => identity.reportedOn,
  Tumour: (_, __, place) => String(place + 1),
  'Diagnosed on': (_, { diagnosedOn }) => diagnosedOn,
  Site: (_, { site }) => site,
  Subsite: (_, { subsite }) => subsite,
  Laterality: (_, { laterality }) => laterality,
  Histology: (_, { histology }) => histology,
  Behavior: (_, { behavior }) => behavior,
  Grade: (_, tumour) => gradesOf(tumour).grade,
  'Grade clinical': (_, tumour) => gradesOf(tumour).gradeClinical,
  'Grade pathological': (_, tumour) => gradesOf(tumour).gradePathological,
  'Decided by': ({ decidedBy }) => decidedBy,
  'Decided at': ({ decidedAt }) => decidedAt,
};

/** A formula can start a cell, or follow a character at which another locale's spreadsheet splits the line. */
const FORMULA = /(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

/** The byte order mark tells Excel that the file is UTF-8. */
export function toCsv(records: readonly ExportRecord[]): string {
  const rows = records.flatMap((record) =>
    record.tumours.map((tumour, place) =>
      Object.values(COLUMNS).map((cell) => cell(record, tumour, place).replace(FORMULA, "'")),
    ),
  );
  return `\uFEFF${Papa.unparse([Object.keys(COLUMNS), ...rows], { quotes: true })}\r\n`;
}
