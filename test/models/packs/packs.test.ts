import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from 'd3-array';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BUNDLED_PACK } from '../../../main/locations.ts';
import { readPack, writePack } from '../../../models/packs/pack.ts';
import { readSafetensors, writeSafetensors } from '../../../models/packs/safetensors.ts';
import { scratch } from '../../samples.ts';
import { gap, noise } from '../engine/oracle.ts';

const arrays = fc.dictionary(
  fc.string({ minLength: 1, unit: 'grapheme' }).filter((name) => !name.startsWith('__')),
  fc.tuple(fc.array(fc.nat(4), { maxLength: 3 }), fc.nat()).map(([shape, seed]) => noise(shape, seed)),
  { minKeys: 1, noNullPrototype: true },
);

describe('safetensors', () => {
  test('keeps float32 exactly, and float16 to its precision', () =>
    fc.assert(
      fc.property(arrays, (written) => {
        expect(readSafetensors(writeSafetensors(written))).toEqual(written);
        for (const [name, { data }] of Object.entries(
          readSafetensors(writeSafetensors(written, () => 'F16')),
        ))
          expect(gap(data, written[name].data)).toBeLessThanOrEqual(2 ** -12);
      }),
    ));

  test('refuses a file that is cut short anywhere', () =>
    fc.assert(
      fc.property(arrays, fc.nat(), (written, at) => {
        const bytes = writeSafetensors(written);
        expect(() => readSafetensors(bytes.subarray(0, at % bytes.length))).toThrow(/cut short/);
      }),
    ));

  test('refuses to write what float16 cannot hold', () => {
    expect(() => writeSafetensors({ w: { shape: [1], data: Float32Array.of(1e5) } }, () => 'F16')).toThrow(
      /float16/,
    );
  });
});

describe('a pack', () => {
  function copy() {
    const place = scratch(onTestFinished);
    cpSync(BUNDLED_PACK, place.folder, { recursive: true });
    return place;
  }

  test('is written as it was read', async () => {
    const pack = await readPack(BUNDLED_PACK);
    const { folder } = scratch(onTestFinished);
    await writePack(folder, pack.manifest, pack);
    expect((await readPack(folder)).manifest).toEqual(pack.manifest);
  });

  test('that lists a likeness file, as those of version 0.1 do, opens under the same ID', async () => {
    const released = join(import.meta.dirname, '../../released/0.1.0/packs/chest');
    expect(readFileSync(join(released, 'pack.json'), 'utf8')).toContain('likeness.safetensors');
    expect((await readPack(released)).id).toBe('seeded@959f0ef6e00a');
  });

  test('with a changed byte is refused', async () => {
    const { folder, path, write } = copy();
    const bytes = readFileSync(path('heads.safetensors'));
    bytes[bytes.length - 1] ^= 1;
    write('heads.safetensors', bytes);
    await expect(readPack(folder)).rejects.toThrow(/heads.safetensors is damaged/);
  });

  test.each([
    ['names a file outside itself', '"heads.safetensors"', '"../heads.safetensors"', /weights.heads.file/],
    ['is of a later format', /"format": \d/, '"format": 3', /up to format 2/],
    ['has a member without a trunk', '"trunk": 0', '"trunk": 1', /no trunk/],
  ])('that %s is refused', async (_, from, to, message) => {
    const { folder, path, write } = copy();
    write('pack.json', readFileSync(path('pack.json'), 'utf8').replace(from, to));
    await expect(readPack(folder)).rejects.toThrow(message);
  });
});

test('the bundled pack is small, has 14 findings and 4 × 2 members, and is the one that its card describes', async () => {
  const { id, manifest } = await readPack(BUNDLED_PACK);
  expect(sum(readdirSync(BUNDLED_PACK), (file) => statSync(join(BUNDLED_PACK, file)).size)).toBeLessThan(
    36e6,
  );
  expect(manifest.findings).toHaveLength(14);
  expect(manifest.members.map(({ fold }) => fold)).toEqual([0, 0, 1, 1, 2, 2, 3, 3]);
  expect(readFileSync(join(BUNDLED_PACK, 'README.md'), 'utf8')).toContain(id);
});
