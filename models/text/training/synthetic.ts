// Synthetic reports, written from templates about nobody. Real corpora hold only cancers, so these teach the
// `kind` head what else arrives. Primaries are written in the same style, or it would learn only the style.
import { seeded, type Random } from '../../engine/random.ts';
import type { CodeTables } from '../code-tables.ts';
import { KINDS, type Kind } from '../heads.ts';

/** Organ; procedures; cancers; benign findings; in-situ findings. */
const SITES = [
  'left breast; core biopsy|lumpectomy|mastectomy; invasive ductal carcinoma|invasive lobular carcinoma; fibroadenoma|fibrocystic change|usual ductal hyperplasia|intraductal papilloma|fat necrosis; ductal carcinoma in situ|lobular carcinoma in situ',
  'right lung, upper lobe; wedge resection|lobectomy|needle biopsy; adenocarcinoma|squamous cell carcinoma; necrotizing granuloma|hamartoma|organizing pneumonia|emphysema; adenocarcinoma in situ|squamous cell carcinoma in situ',
  'sigmoid colon; polypectomy|colectomy|biopsy; adenocarcinoma|mucinous adenocarcinoma; tubular adenoma|hyperplastic polyp|diverticulosis|chronic colitis|sessile serrated lesion; adenocarcinoma in situ|intramucosal carcinoma without invasion',
  'prostate; needle biopsy|radical prostatectomy|transurethral resection; prostatic adenocarcinoma, Gleason score 3+4=7|acinar adenocarcinoma; benign prostatic hyperplasia|benign prostatic tissue|chronic prostatitis; high grade prostatic intraepithelial neoplasia',
  'left kidney; partial nephrectomy|radical nephrectomy; clear cell renal cell carcinoma|papillary renal cell carcinoma; oncocytoma|angiomyolipoma|simple cyst|chronic pyelonephritis; urothelial carcinoma in situ',
  'urinary bladder; transurethral resection|cystectomy|biopsy; invasive urothelial carcinoma; chronic cystitis|cystitis cystica|inverted papilloma; urothelial carcinoma in situ|non-invasive papillary urothelial carcinoma',
  'uterine cervix; cone biopsy|loop excision|hysterectomy; invasive squamous cell carcinoma|endocervical adenocarcinoma; chronic cervicitis|endocervical polyp|squamous metaplasia; high grade squamous intraepithelial lesion (CIN 3)|adenocarcinoma in situ',
  'uterus, endometrium; curettage|hysterectomy; endometrioid adenocarcinoma|serous carcinoma; leiomyoma|endometrial polyp|adenomyosis|proliferative endometrium; endometrial intraepithelial neoplasia',
  'right ovary; oophorectomy|cystectomy; high grade serous carcinoma; serous cystadenoma|mature cystic teratoma|endometriosis|corpus luteum cyst; serous intraepithelial carcinoma',
  'thyroid; lobectomy|total thyroidectomy; papillary thyroid carcinoma; follicular adenoma|nodular goiter|lymphocytic thyroiditis; noninvasive follicular neoplasm',
  'liver; needle biopsy|partial hepatectomy; hepatocellular carcinoma|cholangiocarcinoma; hemangioma|cirrhosis|focal nodular hyperplasia|steatohepatitis; biliary intraepithelial neoplasia',
  'stomach, antrum; biopsy|gastrectomy; adenocarcinoma|signet ring cell carcinoma; chronic gastritis|fundic gland polyp|peptic ulcer; adenocarcinoma in situ|high grade dysplasia',
  'pancreas, head; Whipple resection|needle biopsy; ductal adenocarcinoma; chronic pancreatitis|serous cystadenoma|pseudocyst; high grade pancreatic intraepithelial neoplasia',
  'skin, back; shave biopsy|wide excision; malignant melanoma; compound nevus|seborrheic keratosis|dermatofibroma|epidermoid cyst; melanoma in situ|squamous cell carcinoma in situ',
  'tongue; biopsy|partial glossectomy; invasive squamous cell carcinoma; squamous papilloma|hyperkeratosis|fibroma; squamous cell carcinoma in situ|severe dysplasia',
  'brain, left frontal lobe; biopsy|resection; glioblastoma|anaplastic astrocytoma|oligodendroglioma; reactive gliosis|abscess|cavernous malformation|radiation necrosis; reactive atypia only',
].map((line) => line.split('; ').map((choices) => choices.split('|')));

const SPREAD_TO = [
  'liver',
  'brain',
  'lung',
  'bone, femur',
  'lymph node, neck',
  'lymph node, axilla',
  'omentum',
  'adrenal gland',
  'pleura',
];

/** {a|b} is a choice. Words in capitals are filled in. */
const DIAGNOSES: Readonly<Record<Exclude<Kind, 'not a report'>, readonly string[]>> = {
  primary: [
    'CANCER, {well|moderately|poorly} differentiated. {Margins are negative for carcinoma|Tumor is 2 mm from the margin|No lymphovascular invasion}.',
    'CANCER, grade {1|2|3}, {1.2|3.5} cm. {Lymph nodes: no metastasis (0/12)|Metastatic carcinoma in 2 of 9 lymph nodes|Adjacent BENIGN}.',
    'CANCER, with associated SITU. {See synoptic report|Margins free of tumor}.',
    'CANCER.',
  ],
  benign: [
    'BENIGN. {Negative for malignancy|No evidence of malignancy|No atypia or carcinoma is identified|Benign}.',
    'BENIGN. BENIGN. {No dysplasia|Margins unremarkable}.',
    'BENIGN.',
  ],
  'in situ': [
    'SITU. {No invasive carcinoma identified|Negative for invasion|No invasion is seen|Stage pTis}.',
    'SITU, {high|intermediate} grade, {completely excised|extending to the margin}.',
  ],
  'no residual': [
    '{No residual|Negative for residual|No viable} {tumor|carcinoma|CANCER} {identified|is seen}. {Biopsy site changes|Treatment effect and fibrosis|Scar|Complete response, ypT0}.',
  ],
  history: [
    'BENIGN. {Negative for recurrence|No recurrent tumor}. The patient has a history of CANCER{| treated in 2015}.',
    'BENIGN. {Prior|Known|Status post resection of} CANCER{| is noted}; none in this specimen.',
  ],
  suspected: [
    'Atypical cells, {suspicious for|concerning for|suggestive of but not diagnostic of|indefinite for} CANCER. {Repeat biopsy is advised|Correlate clinically}.',
    'Atypical proliferation; CANCER cannot be {excluded|ruled out}.',
  ],
  metastasis: [
    'Metastatic CANCER, {consistent with|compatible with|in keeping with} {ORGAN primary|origin from the ORGAN|the known primary}.',
    'Metastatic {carcinoma|adenocarcinoma|melanoma}{|, primary site unknown}.',
  ],
};

const LAYOUTS = [
  '{FINAL DIAGNOSIS|Diagnosis|Pathologic diagnosis}: PLACE, PROCEDURE: FINDING',
  'SURGICAL PATHOLOGY REPORT\nClinical history: {Mass|Abnormal imaging|Rule out carcinoma|Pain|Screening}.\nSpecimen: PLACE\nGross description: Received {fresh|in formalin} is {tan|gray-white|pink} tissue, 2 x 1 x 1 cm. Representative sections are submitted.\nDiagnosis:\nPLACE, PROCEDURE:\n- FINDING',
  'Specimen: PLACE (PROCEDURE). Microscopic examination: sections show FINDING {Electronically signed|Immunostains support the diagnosis}.',
];

const OTHER_TEXTS = [
  '{CT|MRI|Ultrasound|PET scan} of the ORGAN {with|without} contrast. Technique: axial images. Findings: an enhancing {mass|lesion|nodule}. Impression: {CANCER|likely CANCER|stable disease}. Recommend follow-up imaging.',
  '{Clinic note|Progress note|Discharge summary}. The patient is a {54|67} year old with CANCER of the ORGAN, {tolerating chemotherapy well|seen today for follow-up|admitted with fever}. Blood pressure and pulse are normal. Plan: {continue medications|return in three weeks|refer to oncology}.',
  'Dear {colleague|patient|team}, {your appointment is on Monday|the meeting has moved to Thursday|please find the invoice attached|thank you for your letter}. {Please call the office|Parking is free|Payment is due in thirty days}. Kind regards.',
  'CANCER is a {common|rare} disease worldwide. {This review discusses|We studied|Our trial enrolled patients to compare} {risk factors|survival|treatment options}. {Further research is needed|Ask your doctor}.',
  '{Blood count|Chemistry panel|Urine culture}: {hemoglobin 13 g/dL, platelets normal|sodium 140, potassium 4, glucose high|no growth after two days}. Reference range applies.',
];

function write(kind: Kind, random: Random): string {
  const oneOf = <Item>(items: readonly Item[]): Item => items[Math.floor(random() * items.length)];
  const [[organ], procedures, cancers, benign, inSitu] = oneOf(SITES);
  const template =
    kind === 'not a report' ? oneOf(OTHER_TEXTS) : oneOf(LAYOUTS).replace('FINDING', oneOf(DIAGNOSES[kind]));
  const blanks: Readonly<Record<string, readonly string[]>> = {
    PLACE: [kind === 'metastasis' ? oneOf(SPREAD_TO) : organ],
    ORGAN: [organ],
    PROCEDURE: kind === 'metastasis' ? ['biopsy', 'excision'] : procedures,
    CANCER: cancers,
    BENIGN: benign,
    SITU: inSitu,
  };
  return template
    .replace(/\{([^}]*)\}/g, (_, choices: string) => oneOf(choices.split('|')))
    .replace(/\b(PLACE|ORGAN|PROCEDURE|CANCER|BENIGN|SITU)\b/g, (blank) => oneOf(blanks[blank]));
}

/** A third are primaries. */
export function* syntheticReports(count: number, seed: number): Generator<{ text: string; kind: Kind }> {
  const random = seeded('synthetic', seed);
  for (let index = 0; index < count; index++) {
    const kind = KINDS[index % 3 === 0 ? 0 : 1 + Math.floor(random() * (KINDS.length - 1))];
    yield { text: write(kind, random), kind };
  }
}

/** Each morphology's names, as `count` one-line diagnoses: most of what there is to learn a rare code from. */
export function* termReports(
  morphologies: Iterable<string>,
  tables: CodeTables,
  count: number,
): Generator<{ text: string; histology: string }> {
  for (const morphology of morphologies) {
    const terms = tables.morphologyTerms.get(morphology) ?? [];
    for (let index = 0; index < count && terms.length > 0; index++)
      yield {
        text: `Diagnosis: ${terms[index % terms.length].replace(/\(C.*\)|\bNOS\b|\[obs\]/g, '')}`,
        histology: morphology.slice(0, 4),
      };
  }
}
