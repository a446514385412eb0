// Five DenseNets' published scores on images that they did not train on.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import Papa from 'papaparse';
import { logit } from '../../models/metrics/calibration.ts';
import { shared } from '../shared.ts';

export const MEMBERS = 5;

export function readPredictions() {
  const text = gunzipSync(readFileSync(shared('cxr/predictions.csv.gz'))).toString();
  const [header, ...rows] = Papa.parse(text, { skipEmptyLines: true }).data;
  const findings = header.filter((name) => name.startsWith('m1_')).map((name) => name.slice(3));
  const cases = rows.map(([image, patient, present]) => ({
    image,
    patient,
    labels: findings.map((finding) => Number(present.split('|').includes(finding))),
  }));
  // Rounding to three digits has made a few scores 1.
  const data = Float32Array.from(
    rows.flatMap((row) => row.slice(3)),
    (score) => logit(Math.min(Number(score), 0.9995)),
  );
  const logits = { shape: [cases.length, MEMBERS, findings.length], data };
  return { findings, cases, logits };
}
