// The words by which reports name each ICD-O-3 site. Neighbouring sites that one tumour often spans, and that
// reports name loosely, form one organ.

export interface Organ {
  readonly name: string;
  readonly sites: readonly string[];
  /** How those words begin, as a regular expression. */
  readonly words: string;
}

const organ = (name: string, sites: string, words: string): Organ => ({
  name,
  sites: sites.split(' ').map((number) => `C${number}`),
  words,
});

export const ORGANS: readonly Organ[] = [
  organ(
    'mouth or throat',
    '00 01 02 03 04 05 06 09 10 12 13 14 32',
    'lips?\\b|tongue|\\w*glossect|gingiv|gum\\b|mouth|oral (?:cav|muc)|palat|buccal|retromolar|tonsil|(?:oro|hypo|laryngo)?pharyn|\\w*laryn|\\w*glotti|vocal|p[iy]riform|mandib|maxillect|alveolar ridge',
  ),
  organ('salivary gland', '07 08', 'parotid|salivary'),
  organ('nasopharynx', '11', 'nasopharyn'),
  organ(
    'oesophagus or stomach',
    '15 16',
    '\\w*o?esophag|stomach|gastr(?:ic|ect|o-?e)|antrum|cardia\\b|pylor',
  ),
  organ('small intestine', '17', 'duoden|jejun|ile(?:um|al)\\b|small (?:bowel|intestin)'),
  organ(
    'large intestine',
    '18 19 20',
    '\\w*colon|\\w*colect|colorect|sigmoid|ca?ec(?:um|al)|rect(?:um|al|osig)|large (?:bowel|intestin)|(?:hepatic|splenic) flexure',
  ),
  organ('anus', '21', 'anus\\b|anal\\b'),
  organ('liver', '22', 'liver|hepat|intrahepat|cholangio'),
  organ('gallbladder', '23', 'gall ?bladder|cholecystect'),
  organ('bile duct', '24', 'ampull|bile duct'),
  organ('pancreas', '25', 'pancrea|whipple'),
  organ('nose or sinus', '30 31', 'nasal|sinonasal|(?:maxillary|ethmoid|sphenoid|frontal) sinus|middle ear'),
  organ('trachea', '33', 'trachea'),
  organ('lung', '34', 'lungs?\\b|pulmonary|bronch|pneumonect|(?:upper|middle|lower) lobe|[rl][uml]l\\b'),
  organ('thymus', '37', 'thym'),
  organ('pleura or mediastinum', '38', 'pleura|mediastin|heart\\b|mesothelioma'),
  organ('bone', '40 41', 'bone\\b(?! marrow)|femur|tibia|humerus|fibula|vertebra|osteosarc|chondrosarc'),
  organ('marrow or spleen', '42', 'marrow|spleen|splenect|peripheral blood|leuka?emi|myeloma'),
  organ('skin', '44', 'skin\\b|cutaneous|scalp|breslow|basal cell'),
  organ('soft tissue', '47 48 49 76', 'soft tissue|\\w*periton|thigh|buttock|nerve sheath'),
  organ('breast', '50', 'breast|\\w*mastect|mammary|lumpect|nottingham|lobular carc|nipple'),
  organ('vulva', '51', 'vulv|labi(?:a|um)\\b'),
  organ('vagina', '52', 'vagin'),
  organ(
    'uterus',
    '53 54 55',
    'uter(?:us|ine|i)\\b|\\w*cervix|(?:endo|ecto|exo)cervic|cervical (?:bio|canal|cone|tum|mass|str|can|car)|endometri|myometri|hysterect',
  ),
  organ('ovary', '56', 'ovar|\\w*oophorect|adnex'),
  organ('fallopian tube', '57', 'fallopian'),
  organ('placenta', '58', 'placenta'),
  organ('penis', '60', 'peni(?:s|le)\\b|penect|foreskin|glans\\b'),
  organ('prostate', '61', '\\w*prostat|gleason'),
  organ('testis', '62', 'test(?:is|es|ic)|orchi(?:d|e)'),
  organ('scrotum', '63', 'scrot|spermatic cord|epididym'),
  organ('renal pelvis or ureter', '65 66', 'renal pelvis|ureter|nephroureter'),
  organ('kidney', '64', 'kidney|renal(?! pelvis)|nephrect'),
  organ('bladder', '67', '(?<!gall )bladder|cystect|cystoprostat|turbt?\\b'),
  organ('urethra', '68', 'urethra'),
  organ('eye', '69', 'eye\\b|choroid|uvea|ciliary|retin[ao]|conjunctiv|orbit|enucleat'),
  organ('meninges or cord', '70 72', 'mening|dura\\b|spinal cord'),
  organ('brain', '71', 'brain|cereb|frontal|temporal|parietal lobe|occipital|craniot|\\w*glio|\\w*astrocyt'),
  organ('thyroid', '73', '(?:hemi)?thyroid(?! cart)'),
  organ('adrenal gland', '74', 'adren'),
  organ('parathyroid or pituitary', '75', 'parathyroid|pituitary|pineal'),
];

export const organOfSite = (site: string): Organ | undefined =>
  ORGANS.find(({ sites }) => sites.includes(site));

const ANY_ORGAN = new RegExp(`\\b(?:${ORGANS.map(({ words }) => words).join('|')})`);
const STARTING = ORGANS.map(({ words }) => new RegExp(words, 'y'));

/** The first organ that lower-case `text` names. */
export function firstOrganIn(text: string): Organ | undefined {
  const at = text.search(ANY_ORGAN);
  if (at < 0) return undefined;
  return ORGANS.find((_, index) => {
    STARTING[index].lastIndex = at;
    return STARTING[index].test(text);
  });
}

const NAMES = new Map(ORGANS.map((each) => [each, new RegExp(`\\b(?:${each.words})`)]));

export const isNamed = (named: Organ, text: string): boolean => NAMES.get(named)?.test(text) ?? false;
