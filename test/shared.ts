import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Real radiographs, which are no part of the project. Tests that need them are skipped without them. */
export const shared = (path = '') => join(import.meta.dirname, '../../shared', path);

export const noShared = !existsSync(shared('cxr'));

/** What each file of the DICOM corpus must give. */
export const dicomCorpus = () =>
  Object.entries(JSON.parse(readFileSync(shared('dicom/expected.json'), 'utf8')).files).map(
    ([file, entry]) => ({ file, ...entry }),
  );
