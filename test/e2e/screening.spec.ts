import { mkdirSync } from 'node:fs';
import { expect } from '@playwright/test';
import { mean } from 'd3-array';
import sharp from 'sharp';
import { CHEST, chest, dicom, SIDE } from '../samples.ts';
import { noShared, shared } from '../shared.ts';
import { test } from './window.ts';

const findings = (page) => page.getByRole('complementary', { name: 'Findings' });
const rows = (page) => page.getByRole('list', { name: 'Studies' }).getByRole('button');
const radiograph = (page) => page.getByRole('img', { name: 'Radiograph' });
const choose = (page, paths) => page.getByLabel('Files to import').setInputFiles(paths);

/** The sample with a white block at its top left, so that every turn and flip looks different. */
const MARKED = CHEST.map((grey, i) => (i < SIDE * 130 && i % SIDE < 200 ? 255 : grey));
const marked = () => sharp(MARKED, { raw: { width: SIDE, height: SIDE, channels: 1 } });

/** Compares the picture on screen with `expected`, both reduced to 16 × 16. */
async function expectOnScreen(page, expected) {
  const small = (image) => image.resize(16, 16, { fit: 'fill' }).toColourspace('b-w').raw().toBuffer();
  const wanted = await small(sharp(await expected.png().toBuffer()));
  await expect(radiograph(page)).toHaveAttribute('aria-busy', 'false');
  await expect
    .poll(async () => {
      const { x, y, width, height } = await radiograph(page).boundingBox();
      const side = Math.min(width, height);
      const clip = { x: x + (width - side) / 2, y: y + (height - side) / 2, width: side, height: side };
      return mean(await small(sharp(await page.screenshot({ clip }))), (grey, i) =>
        Math.abs(grey - wanted[i]),
      );
    })
    .toBeLessThan(3);
}

test('the first launch offers a sample, which is labelled, shown and screened', async ({ open }) => {
  const { page } = await open();
  await expect(page.getByText('Not a cleared medical device')).toBeVisible();
  await page.getByRole('button', { name: 'Try the sample study' }).click();
  await expect(rows(page)).toContainText(['Sample']);
  await expect(page.getByRole('region', { name: 'Viewer' })).toContainText('not a patient');
  await expect(findings(page).getByRole('listitem')).toHaveCount(14);
  await expectOnScreen(page, chest());
  expect(page.url()).not.toContain('token');
});

test('a dropped DICOM shows ranked findings, which survive a restart', async ({ open }) => {
  const { page, server } = await open();
  const dataTransfer = await page.evaluateHandle((base64) => {
    const transfer = new DataTransfer();
    transfer.items.add(
      new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], 'chest.dcm'),
    );
    return transfer;
  }, dicom().toString('base64'));
  await page.getByText('Drop chest radiographs here').dispatchEvent('drop', { dataTransfer });
  await expect(findings(page).getByRole('listitem')).toHaveCount(14);
  const [study] = await server.get('/studies');
  await expect(findings(page).getByRole('listitem')).toContainText(
    study.findings.map(({ name }) => name.replace('_', ' ')),
  );
  const before = await findings(page).innerText();

  const { page: again } = await open();
  await expect(rows(again)).toContainText(['Example, Ada']);
  await again.keyboard.press('n');
  await expect(findings(again)).toHaveText(before, { useInnerText: true });
  await expectOnScreen(again, chest());
});

test('in a folder, bad files are refused by name and the rest go on', async ({ open, files }) => {
  const { page } = await open();
  mkdirSync(files.path('scans'));
  files.write('scans/good.dcm', dicom({ PatientName: '<b>Bold</b>' }));
  files.write(
    'scans/knee.dcm',
    dicom({ PatientName: 'Knee', StudyInstanceUID: '2', BodyPartExamined: 'KNEE' }),
  );
  files.write('scans/half.png', (await chest().png().toBuffer()).subarray(0, 5000));
  files.write('scans/notes.txt', 'hello');
  await page.getByLabel('Folder to import').setInputFiles(files.path('scans'));

  await expect(page.getByRole('list', { name: 'Refused files' })).toContainText(
    /scans\/notes.txt\s*The file is not DICOM/,
  );
  await expect(rows(page)).toHaveCount(3);
  await rows(page).filter({ hasText: 'Knee' }).click();
  await expect(findings(page)).toContainText(/Not screened.*The body part is KNEE/s);
  await rows(page).filter({ hasText: 'could not be read' }).click();
  await expect(findings(page)).toContainText(/half.png.*The file is damaged/s);
  await rows(page).filter({ hasText: '<b>Bold</b>' }).click();
  await expect(findings(page).getByRole('listitem')).toHaveCount(14);
});

test('the keys and mouse change the picture, and the next study starts afresh', async ({ open, files }) => {
  const { page, server } = await open();
  await server.upload('other.dcm', dicom({ StudyInstanceUID: '2' }));
  await choose(page, files.write('marked.dcm', dicom({ PixelData: MARKED })));
  await expectOnScreen(page, marked());
  const changes = {
    i: marked().negate(),
    r: marked().rotate(90),
    l: marked().rotate(-90),
    h: marked().flop(),
    v: marked().flip(),
  };
  for (const [key, expected] of Object.entries(changes)) {
    await page.keyboard.press(key);
    await expectOnScreen(page, expected);
    await page.keyboard.press(' ');
    await expectOnScreen(page, marked());
  }

  await page.keyboard.press('h');
  await page.setViewportSize({ width: 1000, height: 1400 });
  await expectOnScreen(page, marked().flop());

  const before = await radiograph(page).screenshot();
  await radiograph(page).dragTo(radiograph(page), { targetPosition: { x: 100, y: 100 }, steps: 4 });
  await expect.poll(async () => before.equals(await radiograph(page).screenshot())).toBe(false);
  for (const key of ['i', 'h', 'r', '+', 'n']) await page.keyboard.press(key);
  await expectOnScreen(page, chest());

  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keys' })).toContainText('Flip horizontally');
});

test("findings are never shown over another study's image", async ({ open }) => {
  const { page, server } = await open();
  await server.upload('slow.dcm', dicom({ PatientName: 'Slow', PixelData: MARKED }));
  await server.upload('quick.dcm', dicom({ PatientName: 'Quick' }));
  await rows(page).filter({ hasText: 'Quick' }).click();
  await expectOnScreen(page, chest());

  const held = new Promise((resolve) => page.route('**/pixels', resolve, { times: 1 }));
  await rows(page).filter({ hasText: 'Slow' }).click();
  const slow = await held;
  await expect(radiograph(page)).toHaveCSS('opacity', '0');
  await rows(page).filter({ hasText: 'Quick' }).click();
  await Promise.all([
    page.waitForEvent('requestfinished', (request) => request.url().endsWith('/pixels')),
    slow.continue(),
  ]);
  await expectOnScreen(page, chest());
});

test('the window says when the main process has gone', async ({ open }) => {
  const { page, server } = await open();
  await expect(page.getByText('0 studies')).toBeVisible();
  await server.stop();
  await expect(page.getByRole('alert')).toContainText('Hilum is not answering');
});

test('a folder of real DICOM files is screened', async ({ open }) => {
  test.skip(noShared, 'The shared radiographs are absent.');
  const { page } = await open();
  await page.getByLabel('Folder to import').setInputFiles(shared('cxr/dicom'));
  await expect(page.getByRole('status')).toHaveText('40 files imported');
  await expect(rows(page).filter({ hasText: /▲|flag/ })).toHaveCount(40);
  await expect(radiograph(page)).toHaveAttribute('aria-busy', 'false');
});
