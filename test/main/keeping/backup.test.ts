import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { range } from 'd3-array';
import Sqlite from 'libsql';
import { pack } from 'tar-stream';
import { expect, onTestFinished, test } from 'vitest';
import { restore } from '../../../main/keeping/backup/restore.ts';
import { openBackup } from '../../../main/keeping/backup/unpack.ts';
import { recordedFiles } from '../../../main/store/deletions/rows.ts';
import { sha256 } from '../../../models/packs/folder.ts';
import { ADA, BREAST, jsonLines } from '../../e2e/synthetic-reports.ts';
import { without } from '../../peers/present.ts';
import { scratch } from '../../samples.ts';
import { digestsOf, openSite } from './site.ts';

const PACK = 'packs/0123456789ab/pack.json';

const restoreFrom = async (file, data, key) => restore(await openBackup(file, key, () => undefined), data);
const archiveOf = async ({ keeper: { backups } }) => buffer(await backups.stream()).finally(backups.ended);

async function filledSite() {
  const site = await openSite();
  await site.study('an image', { patientId: 'P' }, { signed: true });
  await site.reports(jsonLines({ ...ADA, text: BREAST }));
  await site.settings.replace({ aeTitle: 'CHEST' });
  mkdirSync(join(site.data, PACK, '..'), { recursive: true });
  writeFileSync(join(site.data, PACK), '{}');
  return site;
}

/** A backup made by hand, with true checksums unless `entries` has its own. */
function crafted(entries, label = { format: 1, hilum: '9.0.0', createdAt: '2030-01-01T00:00:00Z' }) {
  const all = [['hilum-backup.json', JSON.stringify(label)], ...entries];
  const sums = all.map(([name, content]) => `${sha256(content)}  ${name}\n`).join('');
  if (all.at(-1)[0] !== 'SHA256SUMS') all.push(['SHA256SUMS', sums]);
  const tar = pack();
  for (const [name, content, more] of all) tar.entry({ name, ...more }, content);
  tar.finalize();
  return buffer(tar).then(gzipSync);
}

test('a backup made amid arrivals and a deletion has every file that its database names', async () => {
  const site = await filledSite();
  const before = await site.ids('study');
  const [archive] = await Promise.all([
    archiveOf(site),
    site.erase('P'),
    ...range(12).map((number) => site.study(`image ${number}`)),
  ]);
  const restored = await restoreFrom(site.files.write('backup', archive), site.files.path('copy'));
  expect(restored).toMatchObject({ format: 1, replaced: null });

  const copy = await openSite(site.files, 'copy');
  expect(await copy.ids('study')).toEqual(expect.arrayContaining(before));
  expect(await copy.ids('report')).toEqual(await site.ids('report'));
  expect(copy.settings.current().aeTitle).toBe('CHEST');
  expect(readFileSync(join(copy.data, PACK), 'utf8')).toBe('{}');
  for (const hash of await recordedFiles(copy.db))
    expect(sha256(readFileSync(copy.folder.pathOf(hash)))).toBe(hash);
});

test.skipIf(without('tar', 'sha256sum'))('tar and sha256sum read a backup', async () => {
  const site = await filledSite();
  const { folder, write } = scratch(onTestFinished);
  execFileSync('tar', ['-xzf', write('backup', await archiveOf(site))], { cwd: folder });
  expect(String(execFileSync('sha256sum', ['-c', 'SHA256SUMS'], { cwd: folder })).match(/OK/g)).toHaveLength(
    6,
  );
});

test('a bad backup is refused by its fault, and changes nothing', async () => {
  const site = await filledSite();
  const { data, files } = site;
  const good = await archiveOf(site);
  await expect(restoreFrom(files.write('good', good), data)).rejects.toThrow(/already running/);
  await site.close();
  const sound = readFileSync(join(data, 'hilum.db'));
  new Sqlite(files.write('newer.db', sound)).exec(
    'pragma journal_mode = delete; insert into migration values (99)',
  );
  const flipped = (at) => Buffer.from(good).fill(good.at(at) ^ 1, at, at + 1);
  const withEntry = (...entry) => crafted([['hilum.db', sound], entry]);
  const before = digestsOf(files.folder);

  for (const [bytes, reason, key] of [
    ['', /not a backup/],
    [gzipSync('some text'), /damaged or cut short/],
    [good, /not encrypted/, Buffer.from('a long passphrase')],
    ['age-encryption.org/v1\n', /is encrypted/],
    ...[20, good.length >> 1, -1].map((end) => [good.subarray(0, end), /damaged or cut short/]),
    ...[good.length >> 1, good.length - 6].map((at) => [flipped(at), /damaged or cut short/]),
    [crafted([], { format: 2, hilum: '9.0.0', createdAt: '2030-01-01T00:00:00Z' }), /newer Hilum \(9/],
    [crafted([['hilum.db', readFileSync(files.path('newer.db'))]]), /newer Hilum/],
    [
      crafted([['hilum.db', Buffer.from(sound).fill(255, 8192, 20_000)]]),
      /database in the backup is damaged/,
    ],
    [crafted([['hilum.db', '']]), /database in the backup is damaged/],
    [crafted([]), /database in the backup is damaged/],
    [withEntry('SHA256SUMS', 'wrong'), /checksums/],
    [withEntry('hilum.db', sound), /damaged/],
    [withEntry('settings.json', '{"aeTitle": 5}'), /aeTitle/],
    ...['../../../out', files.path('out'), 'files/../../../../out', 'packs/0123456789ab/..', 'address'].map(
      (name) => [withEntry(name, 'x'), /outside the data folder/],
    ),
    [withEntry('settings.json', '', { type: 'link', linkname: files.path('good') }), /did not write/],
  ]) {
    await expect(restoreFrom(files.write('bad', await bytes), data, key)).rejects.toThrow(reason);
    rmSync(files.path('bad'));
    expect(digestsOf(files.folder)).toEqual(before);
  }
});

test('a restore keeps what it replaced, and leaves what is not Hilum’s', async () => {
  const site = await filledSite();
  const [file, studies] = [site.files.write('backup', await archiveOf(site)), await site.ids('study')];
  await site.study('a later image');
  await site.close();
  const before = digestsOf(site.data);
  writeFileSync(join(site.data, 'notes.txt'), 'mine');

  const { replaced } = await restoreFrom(file, site.data);
  expect(digestsOf(replaced)).toEqual(before);
  expect(readFileSync(join(site.data, 'notes.txt'), 'utf8')).toBe('mine');
  expect(await (await openSite(site.files)).ids('study')).toEqual(studies);
});

test('a restore that is killed after any step leaves the old folder or the new', async () => {
  const [old, fresh] = [await filledSite(), await filledSite()];
  const ids = [await old.ids('study'), await fresh.ids('study')];
  await Promise.all([old.close(), fresh.close()]);
  const names = ['files', 'hilum.db', 'hilum.db-wal', 'packs', 'settings.json'];
  const steps = [
    ['hilum-restore/unverified', 'hilum-restore/verified'],
    ...names.map((name) => [name, `hilum-restore/outgoing/${name}`]),
    ['hilum-restore/verified', 'hilum-restore/incoming'],
    ...names.map((name) => [`hilum-restore/incoming/${name}`, name]),
  ];
  for (const done of range(steps.length + 1)) {
    const files = scratch(onTestFinished);
    const at = (name) => files.path(`data/${name}`);
    cpSync(old.data, at(''), { recursive: true });
    cpSync(fresh.data, at(steps[0][0]), { recursive: true, filter: (path) => !path.endsWith('lock') });
    if (done > 0) mkdirSync(at('hilum-restore/outgoing'));
    for (const [from, to] of steps.slice(0, done)) if (existsSync(at(from))) renameSync(at(from), at(to));
    expect(await (await openSite(files)).ids('study')).toEqual(ids[Math.min(done, 1)]);
    const kept = readdirSync(files.folder).filter((name) => name !== 'data');
    expect(kept.map((name) => digestsOf(files.path(name))['hilum.db'])).toEqual(
      done === 0 ? [] : [digestsOf(old.data)['hilum.db']],
    );
  }
});

const audited = async ({ db }) =>
  (await db.selectFrom('audit').selectAll().orderBy('number').execute()).map(({ action, via, detail }) =>
    `${action} ${via} ${detail}`.trim(),
  );

test('a schedule keeps the last few, and all of them once a stored file is damaged', async () => {
  const site = await filledSite();
  const [{ backups }, folder] = [site.keeper, site.files.path('backups')];
  expect(await backups.state()).toMatchObject({ backups: [], next: null });
  await expect(site.settings.replace({ backups: { everyHours: 24 } })).rejects.toThrow(/needs a folder/);

  await site.settings.replace({ backups: { folder, everyHours: 24, keep: 2 } });
  await expect.poll(backups.state, { timeout: 30_000 }).toMatchObject({ backups: [{}], running: null });
  const {
    backups: [first],
    next,
  } = await backups.state();
  expect(Date.parse(next) - Date.parse(first.at)).toBe(86_400_000);

  writeFileSync(`${first.file}.partial`, 'left by a kill');
  writeFileSync(join(folder, 'hilum-000000-2020-01-01T000000.000Z.tar.gz'), 'of another workstation');
  expect([await backups.save(), await backups.save()]).toEqual([true, true]);
  expect(readdirSync(folder)).toHaveLength(3);
  expect(existsSync(first.file)).toBe(false);
  expect(await audited(site)).toEqual(['backed-up hilum schedule', 'backed-up command', 'backed-up command']);

  writeFileSync(site.folder.pathOf(sha256('an image')), 'rotten');
  await backups.save();
  expect(readdirSync(folder)).toHaveLength(4);
  expect(site.keeper.faults()).toEqual([expect.stringMatching(/1 stored file missing or changed/)]);
});

test('a backup that fails or is cancelled leaves no file', async () => {
  const site = await filledSite();
  const [{ backups }, folder] = [site.keeper, site.files.path('backups')];
  for (const [settings, reason] of [
    [{ folder: join(site.data, 'inside') }, /cannot go into the data folder/],
    [{ folder: site.files.path('unmounted/share') }, /Is its disk connected/],
    [{ folder, keyFile: site.files.path('no-key') }, /key file cannot be read/],
  ]) {
    await site.settings.replace({ backups: settings });
    expect(await backups.save()).toBe(false);
    expect(site.keeper.faults()).toEqual([expect.stringMatching(reason)]);
  }
  await site.settings.replace({ backups: { folder } });
  const saving = backups.save();
  expect(backups.save).toThrow(/under way/);
  await backups.cancel();
  expect(await saving).toBe(false);
  expect(await audited(site)).toEqual(Array(3).fill('failed-backup command'));
  expect([...readdirSync(folder), ...readdirSync(join(site.data, 'hilum-scratch'))]).toEqual([]);
});
