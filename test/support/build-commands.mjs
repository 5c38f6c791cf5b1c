export { buildCommands as setup } from '../../scripts/support/fresh-build.mjs';
