import path from 'node:path';
import { CACHE } from '../support/paths.mjs';
import { programFromVariable } from '../support/programs.mjs';
import { installFromConda, provideFrom } from './install.mjs';

const SOURCE = {
  name: 'conda-forge',
  spec: 'actionlint=1.7.11',
  folder: path.join(CACHE, 'actionlint'),
  needs: 'micromamba',
  install: installFromConda,
};

/** The path of the actionlint that `CT2_TEST_ACTIONLINT` names, else of ours, installed on first use. */
export const provideActionlint = () =>
  programFromVariable('CT2_TEST_ACTIONLINT') ??
  path.join(provideFrom([SOURCE], 'Install it yourself, and name it in CT2_TEST_ACTIONLINT.').folder, 'bin/actionlint');
