import type { Codes } from '../../models/text/fields.ts';

/** Whose report it is. Anything that its source leaves out is ''. Dates are YYYY-MM-DD, YYYY-MM or YYYY. */
export interface Identity {
  readonly familyName: string;
  readonly givenName: string;
  readonly birthDate: string;
  /** M, F, or '' for any other. */
  readonly sex: string;
  /** The patient's medical record number. */
  readonly recordNumber: string;
  readonly facility: string;
  readonly reportNumber: string;
  readonly collectedOn: string;
  readonly reportedOn: string;
}

export const BLANK_IDENTITY: Identity = {
  familyName: '',
  givenName: '',
  birthDate: '',
  sex: '',
  recordNumber: '',
  facility: '',
  reportNumber: '',
  collectedOn: '',
  reportedOn: '',
};

/** One pathology report, as a file or a message gave it. */
export interface Report {
  /** The source's own `id`, else the report number, else the file's name and the report's place in it. */
  readonly id: string;
  readonly text: string;
  readonly identity: Identity;
  /** Every name and ID in the source's fields, doctors' too. None of their words may enter a vocabulary. */
  readonly identifiers: readonly string[];
  readonly kind: 'original' | 'correction' | 'addendum';
  /** The codes that came with it, in a labelled corpus. */
  readonly labels: Codes;
  /** Sentences for the user on what was left blank or assumed, such as an ambiguous date. They quote no value. */
  readonly warnings: readonly string[];
}

/** A file, or a record in one, that could not be read. `id` names it as `Report.id` would have. */
export interface Unread {
  readonly id: string;
  readonly reason: string;
}

/** The longest real reports are a twentieth of this. */
export const MAX_REPORT_CHARACTERS = 1_000_000;
