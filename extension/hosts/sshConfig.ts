import { dirname, isAbsolute, join, parse, sep } from 'node:path';
import { listFolder, readText } from '../system/files';
import { expandHome } from '../system/paths';
import { HostName } from './names';

const MOST_FILES = 200;

/** The names after `Host` in the user's ssh config and the files that it includes, but no pattern. Never rejects. */
export async function namesInSshConfig(userHome: string): Promise<string[]> {
  const folder = join(userHome, '.ssh');
  const [names, files] = [new Set<string>(), new Set<string>()];

  async function read(file: string): Promise<void> {
    if (files.has(file) || files.size >= MOST_FILES) return;
    files.add(file);
    for (const line of (await readText(file).catch(() => ''))?.split('\n') ?? []) {
      const [, keyword = '', rest = ''] = /^\s*(host|include)[\s=]+(.*)/i.exec(line) ?? [];
      for (const word of wordsIn(rest)) {
        if (keyword.toLowerCase() === 'host') names.add(word);
        else for (const each of await filesMatching(pathOf(word))) await read(each);
      }
    }
  }

  function pathOf(included: string): string {
    const path = expandHome(included, userHome);
    return isAbsolute(path) ? join(path) : join(folder, path);
  }

  await read(join(folder, 'config'));
  return [...names].filter((name) => HostName.safeParse(name).success);
}

function wordsIn(text: string): string[] {
  const words = text.match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
  const comment = words.findIndex((word) => word.startsWith('#'));
  return words
    .slice(0, comment < 0 ? undefined : comment)
    .map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));
}

/** `*` and `?` may stand in any part of the path. */
async function filesMatching(pattern: string): Promise<string[]> {
  if (!/[*?]/.test(pattern) || parse(pattern).root === pattern) return [pattern];
  const last = pattern.slice(pattern.lastIndexOf(sep) + 1);
  const source = last
    .replace(/[^\w*?]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.');
  const matches = new RegExp(`^${last.startsWith('.') ? '' : '(?![.])'}${source}$`);
  const found: string[] = [];
  for (const folder of await filesMatching(dirname(pattern))) {
    const names = await listFolder(folder).catch(() => []);
    found.push(...names.flatMap((name) => (matches.test(name) ? join(folder, name) : [])).sort());
  }
  return found;
}
