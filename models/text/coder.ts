// From a report's text to six codes that agree with each other, and whether each can go without review.
import { range, sum } from 'd3-array';
import type { CodingModel } from '../packs/coding-pack.ts';
import type { CodeTables } from './code-tables.ts';
import { factorSlopes, forward, logitsOf, softmax, type Network, type Pass } from './fastmpn.ts';
import {
  byField,
  FIELDS,
  type Choice,
  type Coding,
  type Evidence,
  type Field,
  type Proposal,
} from './fields.ts';
import { firstRows, type Head, type Kind } from './heads.ts';
import { thresholdFor } from './review.ts';
import { scopeConcern, subsiteConcern } from './scope.ts';
import { encoderOf, spansOf } from './tokens.ts';

const ALTERNATIVES = 4;
const NOT_PAIRED = '0';
/** The model's probabilities assume one invasive primary. Where that is in doubt, they are cut by this much. */
const DOUBT = 0.5;
const EVIDENCE = { most: 25, weakest: 0.1 };

const KIND_REASONS: Readonly<Record<Exclude<Kind, 'primary'>, string>> = {
  benign: 'The report reads like a benign one.',
  'in situ': 'The report reads like one of in-situ disease.',
  'no residual': 'The report reads like one with no residual tumour.',
  history: 'The report reads like one in which cancer is only history.',
  suspected: 'The report reads like one in which cancer is only suspected.',
  metastasis: 'The report reads like one of a metastasis.',
  'not a report': 'The text does not read like a pathology report.',
};

const siteOf = (subsite: string): string => subsite.slice(0, 3);

/** Best first. */
const ranked = (choices: readonly Choice[]): Choice[] =>
  choices.toSorted((a, b) => b.confidence - a.confidence);

const total = (choices: readonly Choice[]): number => sum(choices, ({ confidence }) => confidence);

/** P(choice) = P(condition) · P(choice | condition), for the `choices` that meet a condition. */
function given(choices: readonly Choice[], condition: number): Choice[] {
  const scale = Math.min(condition, 1) / (total(choices) || 1);
  return choices.map(({ code, confidence }) => ({ code, confidence: confidence * scale }));
}

/** Each field's choices, best first, after those that contradict an earlier field have been struck out. */
function reconcile(choicesOf: (field: Field) => Choice[], tables: CodeTables): Record<Field, Choice[]> {
  const all = byField((field) =>
    ranked(choicesOf(field).filter(({ code }) => tables.names[field].has(code))),
  );
  const subsites = all.subsite;
  const site = all.site.at(0);
  if (site)
    all.subsite = given(
      subsites.filter(({ code }) => siteOf(code) === site.code),
      site.confidence,
    );
  const subsite = all.subsite.at(0);
  if (subsite) {
    const paired = tables.paired.has(subsite.code);
    const alike = total(subsites.filter(({ code }) => tables.paired.has(code) === paired));
    all.laterality = given(
      all.laterality.filter(({ code }) => (code !== NOT_PAIRED) === paired),
      alike,
    );
  }
  return all;
}

export interface ReportCoder {
  code(text: string): Coding;
  explain(text: string): Record<Field, Evidence[]>;
}

/** Each word's share of direction · summary: exact, since the summary is a weighted sum of embeddings. */
function contributions(network: Network, pass: Pass, direction: Float32Array): Float32Array {
  const width = 2 * network.distance + 1;
  const shares = new Float32Array(pass.words.length);
  factorSlopes(network, pass, direction).forEach((slope, term) => {
    if (slope !== 0)
      shares[Math.floor(term / width) + (term % width) - network.distance] += slope * pass.factors[term];
  });
  return shares;
}

/** With no `target`, nothing goes to review for its confidence: that is how thresholds are found. */
export function createCoder(
  model: CodingModel,
  network: Network,
  tables: CodeTables,
  target?: number,
): ReportCoder {
  const encode = encoderOf(model.vocabulary);
  const rows = firstRows(model.heads);
  const heads = new Map(model.heads.map((head, index) => [head.name, { ...head, first: rows[index] }]));
  const thresholds = byField((field) =>
    target === undefined ? 0 : thresholdFor(heads.get(field)?.misses ?? [], target),
  );

  function choices({ summary }: Pass, name: Head['name']): Choice[] {
    const head = heads.get(name);
    if (!head) return [];
    const probabilities = softmax(
      logitsOf(network, summary, head.first, head.classes.length),
      head.temperature,
    );
    return probabilities.map((confidence, index) => ({ code: head.classes[index], confidence }));
  }

  function kindConcern(pass: Pass): string | null {
    const kinds = ranked(choices(pass, 'kind'));
    if ((kinds.find(({ code }) => code === 'primary')?.confidence ?? 1) > 0.5) return null;
    return KIND_REASONS[kinds.find(({ code }) => code !== 'primary')?.code as keyof typeof KIND_REASONS];
  }

  function code(text: string, pass: Pass): Coding {
    const all = reconcile((field) => choices(pass, field), tables);
    const { site, subsite, histology, behavior } = byField((field) => all[field].at(0)?.code ?? null);
    const concern =
      scopeConcern(text, { site, histology, knownSites: heads.get('site')?.classes ?? [] }) ??
      kindConcern(pass);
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
      const [best = { code: null, confidence: 0 }, ...alternatives] = all[field]
        .slice(0, 1 + ALTERNATIVES)
        .map((choice) => ({ ...choice, confidence: choice.confidence * (doubted.has(field) ? DOUBT : 1) }));
      return { ...best, review: doubted.has(field) || !(best.confidence > thresholds[field]), alternatives };
    };
    return { ...byField(propose), reasons };
  }

  return {
    code: (text) => code(text, forward(network, encode(text))),
    explain(text) {
      const pass = forward(network, encode(text));
      const [coding, spans] = [code(text, pass), spansOf(text)];
      const { dimensions, tables: weights } = network;
      return byField((field) => {
        const [head, chosen] = [heads.get(field), coding[field].code];
        if (!head || chosen === null) return [];
        // What tells the chosen code from the average one.
        const weightOf = (index: number, k: number): number =>
          weights.heads[(head.first + index) * dimensions + k];
        const own = head.classes.indexOf(chosen);
        const direction = pass.summary.map(
          (_, k) =>
            weightOf(own, k) - sum(head.classes, (_, index) => weightOf(index, k)) / head.classes.length,
        );
        const shares = contributions(network, pass, direction);
        const best = range(shares.length)
          .sort((a, b) => shares[b] - shares[a])
          .slice(0, EVIDENCE.most);
        return best
          .filter((word) => shares[word] > 0 && shares[word] >= EVIDENCE.weakest * shares[best[0]])
          .map((word) => ({ ...spans[word], weight: shares[word] / shares[best[0]] }))
          .sort((a, b) => a.start - b.start);
      });
    },
  };
}
