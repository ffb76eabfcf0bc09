import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const PROJECT_ROOT = path.resolve(fileURLToPath(import.meta.url), '../../..');

/** What `npm run package` builds. */
export const PRODUCT_VSIX = path.join(PROJECT_ROOT, 'ai-workspace.vsix');
