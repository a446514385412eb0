// The HL7 reader beside an independent one. HILUM_PYTHON names a Python with the package hl7.
import { execFileSync } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { collect, escaped, MSH, obr, obx } from '../main/coding/intake/files.ts';
import { scratch } from '../samples.ts';
import { noShared, shared } from '../shared.ts';

const python = process.env.HILUM_PYTHON;
/** Hilum adds these. */
const HEADING =
  /\n?^(Specimen|(Gross|Microscopic) description|Clinical history|Final diagnosis|Comments|phenotype):\n/gm;

async function compare(path, count) {
  const theirs = JSON.parse(
    execFileSync(python, [join(import.meta.dirname, 'hl7-oracle.py'), path], { encoding: 'utf8' }),
  );
  const ours = await collect(createReadStream(path), path);
  expect(theirs).toHaveLength(count);
  expect(ours.map(({ identity, text }) => ({ ...identity, text: text.replace(HEADING, '') }))).toMatchObject(
    theirs.map(({ texts, ...identity }) => ({ ...identity, text: texts.join('\n') })),
  );
}

describe.skipIf(!python)('python-hl7 agrees', () => {
  test.skipIf(noShared)("on NAACCR's examples", () =>
    compare(shared('pathology/hl7/naaccr-volume-v-examples.hl7'), 5),
  );

  test('on generated messages', () => {
    const valueOf = (...more) =>
      fc
        .array(
          fc.oneof(fc.constantFrom(...'|^~\\& éF', '.br', ...more).map(escaped), fc.constant('\\X4142\\')),
        )
        .map((parts) => `A${parts.join('')}z`);
    const messages = fc
      .tuple(valueOf(), valueOf(), fc.array(valueOf('\n'), { minLength: 1 }))
      .map(([name, number, texts]) =>
        [MSH, `PID|1||7||${name}^Ada||19600229`, obr(number), ...texts.map((text) => obx(text))].join('\r'),
      );
    return compare(scratch(onTestFinished).write('a.hl7', fc.sample(messages, 300).join('\r')), 300);
  });
});
