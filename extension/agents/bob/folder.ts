import type { Task } from './tasks';

export function folderOf(task: Pick<Task, 'env' | 'project_id' | 'directory'>): string | undefined {
  return [task.env?.staticEnvInfo?.primaryWorkspace, task.env?.workspace, task.project_id, task.directory]
    .map((place) => place && pathOf(place))
    .find(Boolean);
}

/** Not `fileURLToPath`, which refuses a bare percent sign and misreads another platform's URLs. */
function pathOf(place: string): string | undefined {
  const url = /^file:(?:\/\/(?![a-z]:)([^/]*))?(.*)$/is.exec(place);
  if (!url) return /^([\\/]|[a-z]:[\\/])/i.test(place) ? place : undefined;

  const [, host, encoded = ''] = url;
  const path = decode(encoded);
  if (host && host !== 'localhost') return `\\\\${host}${path.replaceAll('/', '\\')}`;
  return /^\/?[a-z]:/i.test(path) ? path.replace(/^\//, '').replaceAll('/', '\\') : path;
}

function decode(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
