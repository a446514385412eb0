import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { fillFolder } from '../../main/bench/studies.ts';
import { dicom } from '../samples.ts';
import { findings, rows, triage, viewer } from './reading-room.ts';
import { test } from './window.ts';

let images = 0;

/** A study of this patient's, or one more image for it. Gives the study's ID. */
async function arrive(server, name, changes = {}) {
  const identity = { PatientName: name, PatientID: `ID-${name}`, SOPInstanceUID: `2.25.${100 + images++}` };
  return (await server.upload(`${name}.dcm`, dicom({ ...identity, ...changes }))).study;
}

const STAT = { RequestedProcedurePriority: 'STAT' };

const screened = (server) => expect.poll(async () => (await server.get('/status')).waiting).toBe(0);

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function moveTo(page, key, id) {
  await press(page, key);
  await expect(viewer(page)).toHaveAttribute('data-shown', id);
}

async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ['violations'] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

async function copySummary(page) {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await press(page, 'j');
  await expect(findings(page)).toContainText('The summary is copied');
  return page.evaluate(() => navigator.clipboard.readText());
}

test('a whole shift by keyboard alone, with no serious fault of accessibility', async ({ open }) => {
  const { page, server } = await open();
  await triage(server);
  const stored = (id) => server.get(`/studies/${id}`);
  const judged = async (id) => (await stored(id)).signature?.judgements;
  const [ames, knee] = [
    await arrive(server, 'Ames'),
    await arrive(server, 'Knee', { BodyPartExamined: 'KNEE' }),
  ];
  const [cole, dunn] = [await arrive(server, 'Cole'), await arrive(server, 'Dunn', STAT)];
  await screened(server);
  await expect(rows(page)).toContainText([/Dunn.*STAT/s, /Ames.*By arrival/s, /Knee.*Not screened/s, 'Cole']);

  await test.step('judge, add and sign the STAT study', async () => {
    await moveTo(page, 'n', dunn);
    const [first, second] = (await stored(dunn)).findings.map(({ name }) => name);
    await expect(findings(page)).toContainText('does not look for fractures');
    await press(page, 'ArrowDown', 'y', 'ArrowDown', 'x', 'ArrowDown', 'y', 'u');
    await expect(findings(page)).toContainText(/share a trunk.*sensitivity.*positives, at a prevalence/s);
    await expectAccessible(page);
    await press(page, 'g');
    await expect(page.getByRole('region', { name: 'Comorbidity graph' }).getByTitle('kappa')).toHaveCount(14);
    await expect(page.getByRole('region', { name: 'Neighbours' }).getByRole('rowheader')).toHaveCount(5);
    await expectAccessible(page);
    await press(page, 'g', 'a');
    await page.keyboard.type('Rib fracture');
    await expectAccessible(page);
    await press(page, 'Enter', 's');
    const summary = await copySummary(page);
    expect(summary).toMatch(/^Dunn .*\nSigned by .*\nConfirmed by the reader: .*, Rib fracture\./);
    expect(await judged(dunn)).toEqual({ [first]: 'present', [second]: 'absent', 'Rib fracture': 'present' });
  });

  await test.step('leave one half judged, and sign one that was not screened', async () => {
    await moveTo(page, 'n', ames);
    await press(page, 'a');
    await page.keyboard.type('pleural th');
    await press(page, 'Enter');
    await moveTo(page, 'n', knee);
    await press(page, 'ArrowDown', 'y', 's');
    await expect.poll(() => judged(knee)).toEqual({ Atelectasis: 'present' });
    await expect(page.getByRole('button', { name: '1 study not signed' })).toBeVisible();
  });

  await test.step('an arrival goes first, and the way back still holds the judgement', async () => {
    const eade = await arrive(server, 'Eade', STAT);
    await expect(rows(page).first()).toContainText('Eade');
    await moveTo(page, 'n', eade);
    await press(page, 'q');
    await moveTo(page, 'p', knee);
    await moveTo(page, 'p', ames);
    await press(page, 'q');
    await expect.poll(async () => Object.keys((await judged(ames)) ?? {})).toHaveLength(14);
    expect(Object.entries(await judged(ames)).filter(([, each]) => each !== 'absent')).toEqual([
      ['Pleural_Thickening', 'present'],
    ]);
  });

  await test.step('flag, reassign, reject and restore', async () => {
    await moveTo(page, 'n', cole);
    await press(page, 'f');
    await expect(rows(page)).toContainText([/Cole.*Flagged/s]);
    await press(page, '7');
    await expectAccessible(page);
    await press(page, ...'Colt', 'Tab', ...'Ida', 'Tab', ...'P77', 'Enter');
    await expect(rows(page)).toContainText([/Colt, Ida.*P77/s]);
    await expect(viewer(page)).toHaveAttribute('data-shown', cole);
    await press(page, '7');
    while (!(await page.getByLabel('Reason').evaluate((box) => box.matches(':focus'))))
      await press(page, 'Tab');
    await page.keyboard.type('Test exposure\n');
    await expect(page.getByText('Nothing is unread')).toBeVisible();
    await press(page, '7', 'Enter');
    await expect(rows(page)).toHaveCount(1);
    await press(page, 's');
    await expect(page.getByText('Nothing is unread')).toBeVisible();
  });

  await test.step('find a signed study, and amend it', async () => {
    await press(page, '/');
    await page.keyboard.type('id-knee');
    await moveTo(page, 'Enter', knee);
    await expect(rows(page)).toContainText([/Signed.*Atelectasis/s]);
    await press(page, 'ArrowDown', 'x', 's');
    await expect.poll(() => judged(knee)).toEqual({ Atelectasis: 'absent' });
    await press(page, 'Enter');
    await expect(page.getByRole('dialog').getByRole('row')).toHaveCount(15);
    await expectAccessible(page);
    await press(page, 'Escape', 'Home', '5', '5', '6', 'End', 'ArrowUp', 'ArrowUp', 'Escape');
    await expect(rows(page)).toContainText(['Knee', 'Eade', 'Dunn', 'Colt', 'Ames']);
  });
});

test('nothing unseen is signed, and no judgement is lost', async ({ open }) => {
  const { page, server } = await open();
  await triage(server);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route('**/instances/*/image*', (route) => released.then(() => route.continue()));
  const id = await arrive(server, 'Ames');
  const stored = () => server.get(`/studies/${id}`);
  await expect(rows(page)).toContainText([/%|flag/]);

  await press(page, 'n', 'ArrowDown', 'y', 'q');
  await expect(findings(page)).toContainText('Not on screen yet');
  release();
  await expect(viewer(page)).toHaveAttribute('data-shown', id);
  await expect(findings(page).getByRole('button', { pressed: true })).toHaveCount(0);
  expect((await stored()).signature).toBeNull();

  await press(page, 'y');
  const { name } = (await stored()).findings[0];
  await arrive(server, 'Ames');
  await expect(findings(page)).toContainText('Another image has arrived');
  await press(page, 's');
  await expect(page.getByRole('alert')).toContainText(
    /Not signed. Another image has arrived.*judgements are kept/,
  );

  await expect(findings(page)).toContainText('Judgements not signed');
  await server.call(`/studies/${id}/patient`, {
    method: 'PUT',
    headers: { ...server.headers, 'content-type': 'application/json' },
    body: JSON.stringify({ patientId: 'ID-Ames', patientName: 'Ames^Ida' }),
  });
  await expect(findings(page)).toContainText('Just moved to another patient');
  await press(page, 's');
  await expect(page.getByRole('alert')).toContainText('Not signed. The study has been moved');
  await expect(findings(page)).toContainText('Reassigned.');

  const instances = (await stored()).instances.map(({ hash }) => hash);
  await expect(findings(page)).toContainText('Judgements not signed');
  await server.post(`/studies/${id}/signature`, { instances, judgements: { Hernia: 'present' } });
  await expect(findings(page)).toContainText('Amendment not signed');
  await press(page, 's');
  await expect(page.getByRole('alert')).toContainText('has signed this study');

  const closes = () => page.evaluate(() => dispatchEvent(new Event('beforeunload', { cancelable: true })));
  await expect(findings(page)).toContainText('Amendment not signed');
  expect(await closes()).toBe(false);
  await expect(page.getByText('Unsigned judgements in 1 study')).toBeVisible();
  await press(page, 's');
  await expect(findings(page)).toContainText('✓ Signed by');
  expect((await stored()).signature.judgements).toEqual({ [name]: 'present', Hernia: 'present' });
  expect(await closes()).toBe(true);

  await arrive(server, 'Ames');
  await expect(findings(page)).toContainText(/Reopened. Another image arrived after/);
  expect(await copySummary(page)).toContain('NOT SIGNED');
});

test('the list moves around the pointer, and a key that was rebound stays so', async ({ open }) => {
  const { page, server } = await open();
  await triage(server);
  await page.clock.install();
  await page.reload();
  const [ames, bell] = [await arrive(server, 'Ames'), await arrive(server, 'Bell')];
  const pointed = rows(page).filter({ hasText: 'Bell' });
  await pointed.hover();
  const box = await pointed.boundingBox();
  const cole = await arrive(server, 'Cole', STAT);
  await expect(rows(page)).toContainText(['Cole', 'Bell', 'Ames']);
  expect(await pointed.boundingBox()).toEqual(box);
  await page.mouse.move(700, 400);
  await expect(rows(page)).toContainText(['Cole', 'Ames', 'Bell']);

  // No event follows the settings' own, so only the window's clock can show that the wait has run out.
  await screened(server);
  const overdueMinutes =
    (Date.now() + 1500 - Date.parse((await server.get(`/studies/${bell}`)).since)) / 60_000;
  await triage(server, { overdueMinutes });
  await expect(async () => {
    await page.clock.fastForward(20_000);
    await expect(pointed).toContainText('Overdue', { timeout: 500 });
  }).toPass();

  await press(page, '?');
  const command = (name) => page.getByRole('dialog', { name: 'Keys' }).getByRole('button', { name });
  await command(/^Next study/).press('Enter');
  await press(page, 's');
  await expect(page.getByRole('dialog')).toContainText('S is for “Sign”');
  await press(page, 's');
  await expect(command(/^Sign no key/)).toBeVisible();
  await expectAccessible(page);
  await page.reload();
  await expect(page.getByText('or press S for the first')).toBeVisible();
  await expect(rows(page)).toHaveCount(3);
  await moveTo(page, 's', cole);
  await press(page, 'n');
  await moveTo(page, 's', ames);
  expect((await server.get('/worklist')).total).toBe(3);
  await press(page, '?');
  await command('Reset all').press('Enter');
  await expect(command(/^Sign S$/)).toBeVisible();
  expect(await server.get('/preferences/keys')).toEqual({});
});

test('next crosses pages, and comes round to the studies that were passed', async ({ open, files }) => {
  await fillFolder(files.path('data'), 204);
  const { page } = await open();
  const expectOpen = async (row, range) => {
    await expect(page.getByText(range)).toBeVisible();
    await expect(rows(page).nth(row)).toHaveAttribute('aria-current', 'true');
  };
  await expect(rows(page)).toHaveCount(100);
  await press(page, ...'n'.repeat(101));
  await expectOpen(0, '101–102');
  await press(page, 'n');
  await expectOpen(1, '101–102');
  await press(page, 'n');
  await expectOpen(0, '1–100');
});
