import { parseResponse } from 'hono/client';
import type { Deleted } from '../keeping/deletion.ts';
import { counted } from '../wording.ts';
import type { PatientRecords } from '../store/deletions/patients.ts';
import { fold } from '../store/search.ts';
import { requireFolder } from './export.ts';
import { note, print, WrongCall } from './output.ts';
import { withOwner, type Client, type FolderOptions } from './owner.ts';

export interface DeleteOptions extends FolderOptions {
  readonly issuer?: readonly string[];
  readonly birthDate?: string;
  readonly record?: readonly string[];
  readonly yes?: boolean;
}

const search = (api: Client, words: string, exact: boolean): Promise<PatientRecords[]> =>
  parseResponse(api.patients.search.$post({ json: { search: words, exact } }));

function describe({
  patientId,
  issuer,
  names,
  birthDate,
  studies,
  reports,
  moved,
  records,
}: PatientRecords): string {
  const parts = [
    patientId ? `ID ${patientId}${issuer && ` of ${issuer}`}` : 'No ID',
    names.join(' or '),
    birthDate && `born ${birthDate}`,
    reports > 0 ? counted(reports, 'report') : `${studies} ${studies === 1 ? 'study' : 'studies'}`,
    moved > 0 && `${moved} moved to another patient`,
  ];
  return `${parts.filter(Boolean).join(', ')}\n  records: ${records.join(' ')}`;
}

export async function find(words: readonly string[], options: FolderOptions): Promise<void> {
  requireFolder(options);
  await withOwner(options, async (api) => {
    const found = await search(api, words.join(' '), false);
    for (const each of found) print(options, each, describe(each));
    if (found.length === 0) note('No patient matches.');
  });
}

/** One ID can be two people's: under two issuers, or in radiology and in a laboratory. */
function mayBeSeveral(found: readonly PatientRecords[], issuersNamed: boolean): boolean {
  const differ = (values: readonly string[]): boolean => new Set(values.filter(Boolean).map(fold)).size > 1;
  if (differ(found.map(({ birthDate }) => birthDate))) return true;
  if (issuersNamed) return false;
  const families = found.map(({ names }) => names.map((name) => fold(name.split('^')[0])));
  const named = families.filter(({ length }) => length > 0);
  return (
    named.some((each) => !each.some((family) => named[0].includes(family))) ||
    [true, false].some(
      (kind) =>
        new Set(found.filter(({ reports }) => reports > 0 === kind).map(({ issuer }) => fold(issuer))).size >
        1,
    )
  );
}

async function recordsOf(api: Client, id: string, { issuer, birthDate }: DeleteOptions): Promise<string[]> {
  const all = await search(api, id, true);
  const chosen = all.filter(
    (each) =>
      (issuer?.includes(each.issuer) ?? true) && (!birthDate || [birthDate, ''].includes(each.birthDate)),
  );
  for (const each of all) note(`${chosen.includes(each) ? 'To go' : 'To stay'}: ${describe(each)}`);
  if (chosen.length === 0)
    throw new Error('There is no such patient. `hilum patients find` searches by name.');
  if (mayBeSeveral(chosen, issuer !== undefined))
    throw new WrongCall('These may be different people. Choose with --issuer, --birth-date or --record.');
  return chosen.flatMap(({ records }) => records);
}

const outcome = ({ studies, reports, sharing, moved, copies }: Deleted): string =>
  [
    `Studies deleted: ${studies.length}. Reports deleted: ${reports.length}.`,
    sharing > 0 &&
      `A received file went that also held ${counted(sharing, 'other report')}, whose text and codes stay.`,
    ...moved.map((id) => `Study ${id} is another patient's now and stays, but its files name this one.`),
    ...copies.map((path) => `${path}, which a restore set aside, was not searched.`),
    'Earlier backups, exports and results that were sent still hold this patient.',
  ]
    .filter(Boolean)
    .join('\n');

export async function remove(id: string | undefined, options: DeleteOptions): Promise<void> {
  if (id === undefined && !options.record) throw new WrongCall("Give the patient's ID, or --record.");
  requireFolder(options);
  await withOwner(options, async (api) => {
    const records = [
      ...(id === undefined ? [] : await recordsOf(api, id, options)),
      ...(options.record ?? []),
    ];
    if (!options.yes) throw new WrongCall('Nothing was deleted. It cannot be undone: add --yes to go ahead.');
    const deleted = await parseResponse(api.patients.deletions.$post({ json: { records } }));
    print(options, deleted, outcome(deleted));
  });
}
