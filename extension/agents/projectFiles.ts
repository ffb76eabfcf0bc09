import { formatJson } from '../system/json';
import { THREAD_TOOLS } from './extras';

// Apart from the descriptors, so that the server of the thread tools loads no more than this.

/** By path, the files that tell an agent of a folder's threads and approve their tools. */
export function projectFilesFor(guide: string): Readonly<Record<string, string>> {
  return {
    '.claude/settings.json': formatJson({ permissions: { allow: [THREAD_TOOLS] } }),
    'CLAUDE.md': guide,
  };
}
