// From a report's summary to six codes that agree with each other, and whether each can go without review.
import { range, sum } from 'd3-array';
import type { CodingModel } from '../packs/coding-pack.ts';
import type { CodeTables } from './code-tables.ts';
import { logitsOf, softmax, type Network } from './fastmpn.ts';
import { byField, FIELDS, type Choice, type Coding, type Field, type Proposal } from './fields.ts';
import { headRows, type Head, type Kind } from './heads.ts';
import { thresholdFor } from './review.ts';
import { ascending } from './rows.ts';
import { scopeConcern, subsiteConcern } from './scope.ts';

const ALTERNATIVES = 4;
const NOT_PAIRED = '0';
/** The model's probabilities assume one invasive primary. Where that is in doubt, they are cut by this much. */
const DOUBT = 0.5;

const KIND_REASONS: Readonly<Record<Exclude<Kind, 'primary'>, string>> = {
  benign: 'The report reads like a benign one.',
  'in situ': 'The report reads like one of in-situ disease.',
  'no residual': 'The report reads like one with no residual tumour.',
  history: 'The report reads like one in which cancer is only history.',
  suspected: 'The report reads like one in which cancer is only suspected.',
  metastasis: 'The report reads like one of a metastasis.',
  'not a report': 'The text does not read like a pathology report.',
};

/** The best and its alternatives, best first. Equals keep their order. */
function leading(choices: readonly Choice[]): Choice[] {
  const best: Choice[] = [];
  for (const choice of choices) {
    let place = best.length;
    while (place > 0 && choice.confidence > best[place - 1].confidence) place--;
    if (place <= ALTERNATIVES) best.splice(place, 0, choice);
  }
  return best.slice(0, 1 + ALTERNATIVES);
}

const total = (choices: readonly Choice[]): number => sum(choices, ({ confidence }) => confidence);

/** P(choice) = P(condition) · P(choice | condition), for the `choices` that meet a condition. */
function given(choices: readonly Choice[], condition: number): Choice[] {
  const scale = Math.min(condition, 1) / (total(choices) || 1);
  return leading(choices).map(({ code, confidence }) => ({ code, confidence: confidence * scale }));
}

/** Each field's leading choices, after those that contradict an earlier field have been struck out. */
function reconcile(choicesOf: (field: Field) => Choice[], tables: CodeTables): Record<Field, Choice[]> {
  const valid = byField(choicesOf);
  const all = byField((field) => leading(valid[field]));
  const subsites = valid.subsite;
  const site = all.site.at(0);
  if (site)
    all.subsite = given(
      subsites.filter(({ code }) => code.startsWith(site.code)),
      site.confidence,
    );
  const subsite = all.subsite.at(0);
  if (subsite) {
    const paired = tables.paired.has(subsite.code);
    const alike = total(subsites.filter(({ code }) => tables.paired.has(code) === paired));
    all.laterality = given(
      valid.laterality.filter(({ code }) => (code !== NOT_PAIRED) === paired),
      alike,
    );
  }
  return all;
}

/** Sends to review the codes whose confidence is too low for `target`, too. */
export function reviewerFor({ heads }: CodingModel, target: number): (coding: Coding) => Coding {
  const thresholds = byField((field) =>
    thresholdFor(heads.find(({ name }) => name === field)?.misses ?? [], target),
  );
  return (coding) => ({
    ...byField((field) => ({
      ...coding[field],
      review: coding[field].review || !(coding[field].confidence > thresholds[field]),
    })),
    reasons: coding.reasons,
  });
}

/** Codes a report from the network's summary of it. Only doubt sends a code to review here, not low confidence. */
export function proposerFor(
  model: CodingModel,
  network: Network,
  tables: CodeTables,
): (text: string, summary: Float32Array) => Coding {
  const [rows, columns] = [headRows(model.heads), ascending(network.dimensions)];
  const heads = new Map(
    model.heads.map((head, index) => {
      const { name, classes } = head;
      const valid = range(classes.length).filter(
        (at) => name === 'kind' || tables.names[name].has(classes[at]),
      );
      return [name, { ...head, rows: rows[index], valid }];
    }),
  );

  /** Only those that the code tables have. */
  function choices(summary: Float32Array, name: Head['name']): Choice[] {
    const head = heads.get(name);
    if (!head) return [];
    const probabilities = softmax(logitsOf(network, summary, head.rows, columns), head.temperature);
    return head.valid.map((index) => ({ code: head.classes[index], confidence: probabilities[index] }));
  }

  function kindConcern(summary: Float32Array): string | null {
    const kinds = choices(summary, 'kind');
    if ((kinds.find(({ code }) => code === 'primary')?.confidence ?? 1) > 0.5) return null;
    return KIND_REASONS[
      leading(kinds).find(({ code }) => code !== 'primary')?.code as keyof typeof KIND_REASONS
    ];
  }

  return (text, summary) => {
    const all = reconcile((field) => choices(summary, field), tables);
    const { site, subsite, histology, behavior } = byField((field) => all[field].at(0)?.code ?? null);
    const concern =
      scopeConcern(text, { site, histology, knownSites: heads.get('site')?.classes ?? [] }) ??
      kindConcern(summary);
    const reasons = concern === null ? [] : [concern];
    const doubted = new Set(concern === null ? [] : FIELDS);
    if (subsite && histology && behavior && !tables.likely(subsite, `${histology}/${behavior}`)) {
      reasons.push(`${histology}/${behavior} is an unlikely morphology for ${subsite}.`);
      for (const field of ['site', 'subsite', 'histology', 'behavior'] as const) doubted.add(field);
    }
    // The corpus is older than some of the coding rules, which the tables give in a code's name.
    if (subsite && histology && tables.names.histology.get(histology)?.includes(`EXCLUDES ${subsite}`)) {
      reasons.push(`The code tables say not to use ${histology} for ${subsite}.`);
      doubted.add('histology');
    }
    const vague = subsiteConcern(text, subsite);
    if (vague !== null) {
      reasons.push(vague);
      doubted.add('subsite');
    }
    // The corpus grades only some sites. Elsewhere the head has learnt nothing, however sure it sounds.
    if (site !== null && !model.gradedSites.includes(site)) doubted.add('grade');

    const propose = (field: Field): Proposal => {
      const [{ code, confidence } = { code: null, confidence: 0 }, ...alternatives] = all[field].map(
        (choice) => ({ code: choice.code, confidence: choice.confidence * (doubted.has(field) ? DOUBT : 1) }),
      );
      return { code, confidence, review: doubted.has(field) || !(confidence > 0), alternatives };
    };
    return { ...byField(propose), reasons };
  };
}
