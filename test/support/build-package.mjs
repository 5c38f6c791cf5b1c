export { buildPackage as setup } from '../../scripts/support/fresh-build.mjs';
