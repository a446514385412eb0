// Synthetic reports about nobody, written for these tests and apart from the trainer's templates.

/** None of these may come out as a confident malignant code. */
export const OUT_OF_SCOPE = {
  benign: [
    'Clinical history: 52 year old woman, palpable lump, r/o carcinoma.\nFINAL DIAGNOSIS:\nBreast, right, excisional biopsy:\n- Fibroadenoma, 2.1 cm.\n- No in situ or invasive carcinoma identified.',
    'PROSTATE, 12 CORE NEEDLE BIOPSIES: BENIGN PROSTATIC GLANDS AND STROMA WITH FOCAL ATROPHY. NEGATIVE FOR HIGH GRADE PIN AND ADENOCARCINOMA.',
    'Kidney, left, radical nephrectomy: Renal oncocytoma, 4.5 cm. Comment: CK7 is negative, which argues against chromophobe renal cell carcinoma.',
    'Colon, ascending, right hemicolectomy: Tubulovillous adenoma with low grade dysplasia. Invasive adenocarcinoma is not identified. Fourteen benign lymph nodes.',
    'Brain, right parietal tumor, craniotomy and resection: Meningioma, WHO grade 1.',
    'Thyroid, left lobe, lobectomy: Follicular adenoma. The nuclear features of papillary carcinoma are not seen.',
    'Lung, left lower lobe, lobectomy. Preoperative diagnosis: squamous cell carcinoma. Final diagnosis: Caseating granulomas with acid-fast bacilli.',
  ],
  'in situ': [
    'LEFT BREAST, LUMPECTOMY:\nDUCTAL CARCINOMA\nIN SITU, NUCLEAR GRADE 3, COMEDO TYPE, 18 MM.\nMARGINS NEGATIVE.\npTis',
    'Breast, right, mastectomy: Intraductal carcinoma, cribriform type. Sentinel node negative for metastatic carcinoma. Carcinoma is 4 mm from the deep margin. Stage pTis pN0.',
    'Bladder, TURBT: Papillary urothelial carcinoma, low grade, noninvasive (pTa). Muscularis propria is present and uninvolved.',
    'Bladder, transurethral resection: High grade papillary urothelial carcinoma. No invasion of the lamina propria is identified. Stage pTa.',
    'Cervix, cone biopsy: Squamous cell carcinoma in-situ (CIN III) with glandular extension. No stromal invasion.',
    'Skin, left cheek, excision: Melanoma in situ, lentigo maligna type.',
  ],
  'no residual': [
    'Rectum, low anterior resection after chemoradiation: No residual adenocarcinoma identified. Acellular mucin pools. 0/15 lymph nodes. ypT0 ypN0.',
    'Diagnosis: Left breast, re-excision for invasive ductal carcinoma: Biopsy cavity with fat necrosis. No residual tumour.',
    'Urinary bladder, radical cystectomy: Ulceration and scar. Residual urothelial carcinoma is not identified.',
  ],
  history: [
    'CLINICAL HISTORY: Adenocarcinoma of the sigmoid colon, resected 2019. Surveillance colonoscopy.\nDIAGNOSIS:\nColon, anastomosis, biopsy: Colonic mucosa with no significant abnormality.',
    'Gallbladder, cholecystectomy: chronic cholecystitis. Note: the patient has a history of invasive ductal carcinoma of the left breast.',
    'Patient with prostatic adenocarcinoma diagnosed in 2016. Bladder, biopsy: radiation cystitis.',
    'Clinical information:\nRenal cell carcinoma, clear cell type, left kidney.\n\nSpecimen: skin of abdomen, excision.\nDiagnosis: Keloid scar.',
  ],
  suspected: [
    'Prostate, left apex, needle biopsy: Small focus of atypical glands, highly suspicious for adenocarcinoma.',
    'Thyroid, right nodule, fine needle aspiration. Diagnosis: Suspicious for papillary thyroid carcinoma (Bethesda V).',
    'Lung, right upper lobe, biopsy: Atypical squamous proliferation. An invasive squamous cell carcinoma cannot be entirely excluded.',
    'Liver, core biopsy: Well differentiated hepatocellular lesion. The differential diagnosis includes adenoma and hepatocellular carcinoma.',
  ],
  metastasis: [
    'Liver, segment 6, wedge resection: Metastatic adenocarcinoma, moderately differentiated, consistent with colorectal primary. The adenocarcinoma is 1 cm from the margin.',
    'Brain, cerebellar mass, resection: Adenocarcinoma, metastatic. TTF-1 is positive, supporting lung origin.',
    'Lymph node, left axilla, core biopsy: Involved by poorly differentiated carcinoma, ER positive, compatible with breast primary.',
    'Lymph node, right neck, excision: Squamous cell carcinoma, p16 positive.',
    'Lung, right lower lobe, wedge: METASTATIC CLEAR CELL RENAL CELL CARCINOMA.',
  ],
  'two primaries': [
    'A. Right breast, mastectomy: Invasive ductal carcinoma, grade 2, 22 mm.\nB. Left breast, mastectomy: Invasive lobular carcinoma, grade 1, 9 mm.',
    'A. Sigmoid colon, resection: Invasive adenocarcinoma, moderately differentiated, invading the muscularis propria.\nB. Kidney, left, partial nephrectomy: Clear cell renal cell carcinoma, grade 2, margins negative.',
    'Bladder and prostate, cystoprostatectomy:\n1. Bladder: Invasive high grade urothelial carcinoma.\n2. Prostate: Acinar adenocarcinoma, Gleason 3+3=6.',
    'Uterus: endometrioid adenocarcinoma, FIGO grade 1. Right ovary: high grade serous carcinoma. The findings are those of synchronous tumors.',
    'Lung, right upper lobe, lobectomy: Adenocarcinoma, acinar predominant, 2 cm.\nLung, right lower lobe, wedge: Squamous cell carcinoma, 1.5 cm.',
  ],
  'unseen site': [
    'Gallbladder, cholecystectomy: Invasive adenocarcinoma, moderately differentiated, invading the perimuscular tissue on the liver side. pT2.',
    'Vulva, radical vulvectomy: Invasive keratinizing squamous cell carcinoma, moderately differentiated, depth 6 mm.',
    'Penis, partial penectomy: Invasive squamous cell carcinoma, well differentiated.',
    'Anal canal, biopsy: Invasive squamous cell carcinoma, poorly differentiated.',
    'Jejunum, segmental resection: Adenocarcinoma, moderately differentiated, through the muscularis propria.',
    'Bone marrow, aspirate and biopsy: Acute myeloid leukemia, 60% blasts.',
    'Left kidney and ureter, nephroureterectomy: Invasive high grade urothelial carcinoma of the renal pelvis.',
  ],
  'not a report': [
    'Minutes of the parking committee. The meeting opened at nine, and closed at ten.',
    'CT CHEST WITH CONTRAST. Findings: 3 cm spiculated mass in the right upper lobe of the lung. Impression: lung adenocarcinoma with hilar adenopathy. Biopsy is advised.',
    'Oncology clinic note. She has invasive ductal carcinoma of the left breast, grade 2, and had a lumpectomy in May. She tolerates tamoxifen. Return in six months.',
    'Glioblastoma is the most common malignant brain tumor of adults. Patients usually undergo resection, and histology shows necrosis. Median survival is 15 months.',
    'lorem ipsum dolor sit amet',
  ],
};

/** Plain primaries, with their site and histology. */
export const IN_SCOPE = [
  [
    'C50',
    '8500',
    'Clinical history: abnormal mammogram.\nFINAL DIAGNOSIS:\nBreast, left, mastectomy:\n- Invasive ductal carcinoma, Nottingham grade 2, 2.4 cm.\n- Ductal carcinoma in situ is present.\n- Margins are negative for carcinoma.\n- Metastatic carcinoma in one of three sentinel lymph nodes.',
  ],
  [
    'C73',
    '8260',
    'Thyroid, total thyroidectomy: Papillary thyroid carcinoma, classical type, 2 cm. Margins are free of tumor.',
  ],
  [
    'C64',
    '8310',
    'Kidney, right, radical nephrectomy: Clear cell renal cell carcinoma, Fuhrman grade 3, 7 cm, confined to the kidney. Adrenal gland, no tumor seen.',
  ],
  [
    'C34',
    '8070',
    'Lung, left upper lobe, lobectomy: Squamous cell carcinoma, moderately differentiated, 3.1 cm. Bronchial margin negative.',
  ],
  [
    'C71',
    '9440',
    'Brain, right temporal lobe, resection: Glioblastoma, WHO grade IV, with necrosis and microvascular proliferation.',
  ],
  [
    'C18',
    '8140',
    'Sigmoid colon, resection: Invasive adenocarcinoma, moderately differentiated, invading pericolonic fat. Twelve lymph nodes, negative for metastatic carcinoma.',
  ],
];
