// The models know adult frontal chest radiographs, as they are presented for reading, and nothing else.
import type { Header } from '../dicom/header.ts';

const ADULT = 18;

/** Projection radiography, and the kinds of capture that a radiograph is passed on as. */
const MODALITIES = ['', 'CR', 'DX', 'DR', 'RG', 'OT', 'SC'];
/** PS3.16 Annex L, and what sites type in other languages. */
const CHEST = /CHEST|THORA[XC]\b|THORAX|T[OÓ]RAX|TORACE|LUNG|PULM|POUMON|HEART|CXR/;
/** PS3.3 C.8.1.2.1: the lateral, decubitus and oblique views, and their usual spellings. */
const NOT_FRONTAL = /^(LL|RL|LLD|RLD|RLO|LLO|[LR][AP]O)$|LAT|DECUB|OBL/;
const FOR_PROCESSING_CLASS = '1.2.840.10008.5.1.4.1.1.1.1.1';

/** Why the header rules an image out, if it does. A blank is no reason: the picture is checked next. */
export function headerObjection({
  hasImage,
  modality,
  bodyPart,
  view,
  age,
  intent,
  classUid,
  frames,
}: Header): string | null {
  if (!hasImage) return 'The DICOM file holds no image.';
  if (!MODALITIES.includes(modality)) return `The modality is ${modality}, not a radiograph.`;
  if (bodyPart && !CHEST.test(bodyPart)) return `The body part is ${bodyPart}, not the chest.`;
  if (NOT_FRONTAL.test(view)) return `The view is ${view}, not a frontal one.`;
  if (age !== null && age < ADULT) return `The patient is under ${ADULT}, and the model is for adults.`;
  if (intent === 'FOR PROCESSING' || classUid === FOR_PROCESSING_CLASS)
    return 'The image is raw detector data (FOR PROCESSING), not a radiograph for reading.';
  if (frames > 1) return `The file holds ${frames} frames, not one radiograph.`;
  return null;
}
