// One training run, from labelled reports to a pack.
import { rm } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { f16round } from '@petamoriken/float16';
import { readCodingPack, writeCodingPack } from '../../../models/packs/coding-pack.ts';
import type { CodingEvaluation } from '../../../models/text/evaluation.ts';
import type { TextRecipe } from '../../../models/text/recipe.ts';
import { settle } from '../../../models/text/training/settle.ts';
import { startNetwork } from '../../../models/text/training/start.ts';
import { reportsAt } from '../../coding/report-files.ts';
import type { Report } from '../../coding/report.ts';
import { readTables } from '../../coding/tables.ts';
import { describeFile, madeBy } from '../provenance.ts';
import { openWorkspace, type Observer } from '../workspace.ts';
import { labelFault, prepareCorpus } from './corpus.ts';
import { openSpool } from './spool.ts';
import { trainOnThreads } from './threads.ts';
import { loadWord2vec } from './word2vec.ts';

export interface ReportsRun {
  readonly corpus: string;
  readonly validation?: string;
  /** A pack to fine-tune, whose architecture overrules the recipe's. */
  readonly start?: string;
  readonly word2vec?: string;
  readonly tables?: string;
  readonly out: string;
  readonly licence: string;
  readonly recipe: TextRecipe;
  readonly threads: number;
  readonly checkpointSeconds: number;
}

/** Returns the results on the validation reports. */
export async function trainReports(
  run: ReportsRun,
  { report, problem }: Observer,
): Promise<CodingEvaluation> {
  const out = resolve(run.out);
  const tables = await readTables(run.tables);
  const old = run.start === undefined ? undefined : await readCodingPack(run.start);
  const recipe = { ...run.recipe, ...old?.manifest.architecture };
  const [source, word2vec] = await Promise.all([run.corpus, run.word2vec].map(describeFile));

  async function* usable(path: string): AsyncGenerator<Report> {
    for await (const item of reportsAt(path, (done, total) =>
      report({ stage: `Reading ${basename(path)} (kB)`, done, total }),
    )) {
      const reason = 'reason' in item ? item.reason : labelFault(item, tables);
      if (reason !== null) problem({ file: path, reason: `${item.id} is left out. ${reason}` });
      if ('reason' in item) continue;
      for (const warning of item.warnings) problem({ file: path, reason: `${item.id}: ${warning}` });
      if (reason === null) yield item;
    }
  }

  const workspace = await openWorkspace(out);
  const spoolPath = join(workspace.folder, 'spool');
  const file = openSpool(spoolPath);
  let evaluation: CodingEvaluation;
  try {
    const validation = run.validation === undefined ? undefined : usable(run.validation);
    const corpus = await prepareCorpus(
      { training: usable(run.corpus), validation, inherited: old?.manifest },
      recipe,
      tables,
      file,
    );
    const { vocabulary, heads, examples } = corpus;
    await workspace.claim([corpus.digest, vocabulary, recipe, old?.id, word2vec]);
    const { network, adam } = startNetwork(
      vocabulary,
      heads,
      corpus,
      recipe,
      old && { ...old.manifest, network: old.network },
    );
    const model = { vocabulary, heads, network };
    const wordsFound = run.word2vec === undefined ? undefined : await loadWord2vec(run.word2vec, model);

    const checkpoints = await workspace.checkpoints(run.checkpointSeconds);
    const training = { network, heads, recipe, examples, adam };
    await trainOnThreads(training, corpus.spool, { threads: run.threads, report, checkpoints });

    // Thresholds must be set on the weights as the pack will hold them.
    network.tables.embeddings.set(network.tables.embeddings.map(f16round));
    const settled = settle(model, corpus.gradedSites, corpus.validation, tables);
    ({ evaluation } = settled);
    const provenance = {
      ...madeBy('train reports'),
      start: old && { source: old.id, provenance: old.manifest.provenance },
      corpus: { ...source, patients: corpus.patients },
      word2vec: word2vec && { ...word2vec, wordsFound },
      validation: {
        ...(await describeFile(run.validation)),
        reports: evaluation.reports,
        meanF1: evaluation.meanF1,
      },
      recipe,
    };
    await writeCodingPack(
      out,
      { name: basename(out), licence: run.licence, provenance, ...settled.model },
      network,
    );
  } finally {
    file.close();
    await rm(spoolPath);
  }
  await workspace.remove();
  return evaluation;
}
