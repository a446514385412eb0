// One pass over a stream of labelled reports: the vocabulary, the classes, the spool and the validation set.
import { createHash } from 'node:crypto';
import { rollups } from 'd3-array';
import { seeded } from '../../../models/engine/random.ts';
import type { CodeTables } from '../../../models/text/code-tables.ts';
import { FIELDS, type Codes } from '../../../models/text/fields.ts';
import { KINDS, type Head } from '../../../models/text/heads.ts';
import type { TextRecipe } from '../../../models/text/recipe.ts';
import { takeCensus } from '../../../models/text/training/census.ts';
import { syntheticReports, termReports } from '../../../models/text/training/synthetic.ts';
import type { Report } from '../../coding/report.ts';
import { Refusal } from '../../refusal.ts';
import type { openSpool, SpooledCorpus } from './spool.ts';

/** Validation reports are held in memory, and this many settle a threshold. */
const MOST_VALIDATION = 20_000;
const GRADES_PER_SITE = 10;

type Labels = Codes & { readonly kind?: string };

interface Sources {
  readonly training: AsyncIterable<Report> | Iterable<Report>;
  /** Without it, a share of the training patients is set aside. */
  readonly validation?: AsyncIterable<Report>;
  readonly inherited?: {
    readonly vocabulary: readonly string[];
    readonly heads: readonly Head[];
    readonly gradedSites: readonly string[];
  };
}

interface PreparedCorpus extends SpooledCorpus {
  readonly gradedSites: readonly string[];
  readonly validation: readonly { text: string; labels: Codes }[];
  readonly patients: number;
  /** Of the training reports' words and labels. */
  readonly digest: string;
}

/** With nothing to tell patients apart by, each report is taken for a patient's only one. */
function patientOf({
  id,
  identity: { facility, recordNumber, familyName, givenName, birthDate },
}: Report): string {
  const key = recordNumber
    ? [facility, recordNumber]
    : familyName
      ? [familyName, givenName, birthDate]
      : [id];
  return key.join('\n').toLowerCase();
}

/** Why the report's labels cannot be learnt, if they cannot. */
export function labelFault({ labels }: Report, tables: CodeTables): string | null {
  const wrong = FIELDS.find(
    (field) => labels[field] !== undefined && !tables.names[field].has(labels[field]),
  );
  if (wrong) return `Its ${wrong} is not a valid code.`;
  if (labels.site && labels.subsite && !labels.subsite.startsWith(labels.site))
    return 'Its subsite is not within its site.';
  return FIELDS.some((field) => labels[field] !== undefined) ? null : 'It has no label.';
}

export async function prepareCorpus(
  sources: Sources,
  recipe: TextRecipe,
  tables: CodeTables,
  file: ReturnType<typeof openSpool>,
): Promise<PreparedCorpus> {
  const census = takeCensus(recipe.patientsPerWord);
  const digest = createHash('sha256');
  const patients = new Map<string, number>();
  const validation: { text: string; labels: Codes }[] = [];
  const heldOut = new Set<string>();
  const labels: Labels[] = [];
  const holdOut = (report: Report): void => {
    heldOut.add(patientOf(report));
    if (validation.length < MOST_VALIDATION) validation.push({ text: report.text, labels: report.labels });
  };
  const keep = (text: string, patient: number, own: Labels): void => {
    const words = census.count(text, patient);
    file.append(words);
    labels.push(own);
    digest.update(words).update(JSON.stringify(own));
  };

  for await (const report of sources.validation ?? []) {
    report.identifiers.forEach((identifier) => census.bar(identifier));
    holdOut(report);
  }
  for await (const report of sources.training) {
    report.identifiers.forEach((identifier) => census.bar(identifier));
    const patient = patientOf(report);
    if (sources.validation && heldOut.has(patient))
      throw new Refusal(`The patient of ${report.id} is in the validation file too.`);
    const room = !sources.validation && !patients.has(patient) && validation.length < MOST_VALIDATION;
    if (
      heldOut.has(patient) ||
      (room && seeded('validation', recipe.seed, patient)() < recipe.validationShare)
    ) {
      holdOut(report);
      continue;
    }
    if (!patients.has(patient)) patients.set(patient, patients.size);
    // Only a report with a malignant code is known to be what the synthetic ones are set against.
    keep(report.text, patients.get(patient) ?? 0, {
      ...report.labels,
      kind: report.labels.behavior === '3' ? 'primary' : undefined,
    });
  }
  if (labels.length === 0 || validation.length === 0)
    throw new Refusal(
      `There are ${labels.length} usable reports to train on and ${validation.length} to validate on. Both are needed.`,
    );
  const graded = rollups(
    labels.filter(({ grade }) => grade !== undefined),
    ({ length }) => length,
    ({ site }) => site,
  );

  const multiTask = recipe.task === 'all';
  if (multiTask)
    for (const { text, kind } of syntheticReports(recipe.synthetic, recipe.seed))
      keep(text, -labels.length, { kind });
  const morphologies = new Set(
    labels.flatMap(({ histology, behavior }) => (histology && behavior ? `${histology}/${behavior}` : [])),
  );
  for (const { text, ...codes } of termReports(morphologies, tables, recipe.terms))
    keep(text, -labels.length, codes);
  const { inherited } = sources;
  const names = multiTask
    ? [...FIELDS, ...(recipe.synthetic > 0 ? (['kind'] as const) : [])]
    : FIELDS.filter((field) => field === recipe.task);
  const heads = names
    .map((name): Head => {
      const known = inherited?.heads.find((head) => head.name === name)?.classes ?? [];
      const classes =
        name === 'kind'
          ? KINDS
          : [...new Set([...known, ...labels.flatMap((own) => own[name] ?? [])])].sort();
      return { name, classes };
    })
    .filter(({ classes }) => classes.length > 0);
  if (heads.length === 0) throw new Refusal(`No report has a ${recipe.task} to learn.`);

  const { vocabulary, finalIds } = census.close(inherited?.vocabulary ?? []);
  const spooled = file.finish(
    finalIds,
    Int32Array.from(
      labels.flatMap((own) => heads.map(({ name, classes }) => classes.indexOf(own[name] ?? ''))),
    ),
  );
  return {
    ...spooled,
    vocabulary,
    heads,
    validation,
    gradedSites: [
      ...new Set([
        ...(inherited?.gradedSites ?? []),
        ...graded.flatMap(([site, count]) => (site && count >= GRADES_PER_SITE ? site : [])),
      ]),
    ].sort(),
    patients: patients.size,
    digest: digest.digest('hex'),
  };
}
