// The tables as they stand after the last migration. Times are ISO 8601, in UTC.
import type { ReportTables } from './reports/schema.ts';

interface PatientRow {
  id: string;
  issuer: string;
  /** Null where the file gave none. Such a patient is never taken for another. */
  patient_id: string | null;
}

/** The name, birth date and sex are as this study's own files gave them. */
export interface StudyRow {
  id: string;
  patient: string;
  uid: string;
  patient_name: string;
  birth_date: string;
  sex: string;
  age: number | null;
  date: string;
  accession: string;
  description: string;
  sample: 0 | 1;
  received_at: string;
}

interface InstanceRow {
  /** SHA-256 of the file, and its name in the data folder. */
  hash: string;
  study: string;
  file_name: string;
  uid: string;
  series_uid: string;
  view: string;
  received_at: string;
}

/** An instance waiting to be screened. The row goes in the transaction that stores its result. */
interface JobRow {
  instance: string;
  bulk: 0 | 1;
  created_at: string;
}

/** Append-only. An instance's result is the one with the highest `number`. */
interface ResultRow {
  instance: string;
  number: number;
  pack: string;
  status: 'screened' | 'not-screened' | 'refused';
  reason: string | null;
  /** JSON: a list of `ScoredFinding`. */
  findings: string;
  created_at: string;
}

/** Append-only: what a person decided about a study. */
interface DecisionRow {
  id: string;
  study: string;
  actor: string;
  kind: string;
  /** JSON. */
  detail: string;
  created_at: string;
}

export interface Tables extends ReportTables {
  migration: { number: number };
  patient: PatientRow;
  study: StudyRow;
  instance: InstanceRow;
  job: JobRow;
  result: ResultRow;
  decision: DecisionRow;
}
