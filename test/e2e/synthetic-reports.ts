// Synthetic pathology reports about invented patients, written for these tests.

export const BREAST = `FINAL DIAGNOSIS: Left breast, mastectomy: invasive ductal carcinoma, Nottingham grade 2, 2.1 cm.
Margins are free of carcinoma. Left axillary sentinel lymph nodes: negative for carcinoma (0/3).
Estrogen receptor positive, progesterone receptor positive, HER2 negative.`;

export const KIDNEY = `FINAL DIAGNOSIS: Right kidney, radical nephrectomy: renal cell carcinoma, clear cell type,
Fuhrman nuclear grade 3, 6.5 cm, confined to the kidney. The renal vein and ureter margins are free of tumor.`;

export const ADA = {
  familyName: 'Quillfeather',
  givenName: 'Ada',
  birthDate: '1950-02-03',
  sex: 'F',
  recordNumber: 'R100',
  facility: 'Example General',
  reportNumber: 'S16-1',
  collectedOn: '2016-05-04',
  reportedOn: '2016-05-06',
};

export const BEA = {
  ...ADA,
  familyName: 'Marrowby',
  givenName: 'Bea',
  recordNumber: 'R200',
  reportNumber: 'S16-2',
};

export const DUCTAL = {
  site: 'C50',
  subsite: 'C50.9',
  laterality: '2',
  histology: '8500',
  behavior: '3',
  grade: '2',
  gradeClinical: '',
  gradePathological: '',
  diagnosedOn: '2016-05-04',
};

/** A JSON Lines file of reports, each an identity with `text` and perhaps `kind`. */
export const jsonLines = (...reports) => reports.map((report) => `${JSON.stringify(report)}\n`).join('');
