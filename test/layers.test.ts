import { ESLint } from 'eslint';
import typescript from 'typescript-eslint';
import { expect, test } from 'vitest';

const RULE = '@typescript-eslint/no-restricted-imports';
const eslint = new ESLint({ overrideConfig: [typescript.configs.disableTypeChecked] });

test.each([
  ['models/cxr/x.ts', "import type { A } from '../../main/refusal.ts';", false],
  ['models/cxr/x.ts', "import { A } from 'kysely';", false],
  ['main/api/x.ts', "import { A } from '../../models/cxr/recipe.ts';", true],
  ['main/x.ts', "import { A } from '../renderer/api.ts';", false],
  ['main/x.ts', "import { A } from 'electron';", false],
  ['renderer/x.ts', "import type { A } from '../main/refusal.ts';", true],
  ['renderer/x.ts', "import { A } from '../main/refusal.ts';", false],
  ['renderer/x.ts', "import { A } from '../models/cxr/recipe.ts';", false],
  ['electron/x.ts', "import { A } from '../main/refusal.ts';", false],
  ['electron/x.ts', "import A from 'sharp';", false],
])('in %s, %s is allowed: %s', async (filePath, code, allowed) => {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  expect(messages.filter(({ fatal }) => fatal)).toEqual([]);
  expect(messages.every(({ ruleId }) => ruleId !== RULE)).toBe(allowed);
});
