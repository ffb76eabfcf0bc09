// Ours is a plugin of its terminal interface. One of its server would hold up the start until `@opencode-ai/plugin`
// is downloaded, which offline takes over a minute, and would need a variable in which users keep their endpoint.
import { rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as l10n from '@vscode/l10n';
import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { readText, writePrivate } from '../../system/files';
import { formatJson } from '../../system/json';
import { type AddedExtras, EXTRAS_NAME, type ExtrasRequest } from '../extras';
import { asFields, asList, type Fields } from '../fields';
import { installPlugin } from '../reporting/install';
import { loadsPlugins } from './arguments';
import { claimFile } from './paths';

const VARIABLE = 'OPENCODE_TUI_CONFIG';

export async function addExtras(request: ExtrasRequest): Promise<AddedExtras | undefined> {
  const { flags, cwd, extras } = request;
  const plugin = loadsPlugins(flags) ? await installPlugin(request, 'reporter') : undefined;
  if (plugin === undefined) return undefined;
  if (extras.role) await installPlugin(request, 'briefing');
  await rm(claimFile(extras.folder), { force: true });

  const { [VARIABLE]: named, OPENCODE_PURE: pure = '' } = await request.usersVariables();
  // It turns plugins off as the flag does, and only at the flag does a first prompt go another way.
  if (/^(1|true)$/i.test(pure)) return { flags: [...flags, '--pure'], env: {}, outsideFiles: [] };
  const own = named && !EXTRAS_NAME.test(named) ? await readSettings(resolve(cwd, named)) : {};
  const file = join(extras.folder, 'tui.json');
  await writePrivate(
    file,
    formatJson({ ...own, plugin: [...asList(own.plugin), pathToFileURL(plugin).href] }),
  );
  return { flags, env: { [VARIABLE]: file }, outsideFiles: [] };
}

/** The user's own file of that variable, with its relative paths made whole, so that a copy means the same. */
async function readSettings(file: string): Promise<Fields> {
  const [text, errors]: [string, ParseError[]] = [(await readText(file)) ?? '', []];
  const settings: unknown = parse(text.replace(/^\uFEFF/, ''), errors, {
    allowTrailingComma: true,
    allowEmptyContent: true,
  });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset + 1).split('\n').length;
    throw new Error(l10n.t('Could not read {0}: {1}', `${file}:${line}`, printParseErrorCode(first.error)));
  }
  const whole = (path: string): string => resolve(dirname(file), path);
  return asFields(
    JSON.parse(JSON.stringify(settings ?? {}), (key, value: unknown) => withWholePaths(key, value, whole)),
  );
}

function withWholePaths(key: string, value: unknown, whole: (path: string) => string): unknown {
  // A plugin is named alone, or first in a pair with its options.
  const placed = (spec: unknown): unknown =>
    typeof spec === 'string' && spec.startsWith('.') ? whole(spec) : spec;
  if (key === 'plugin' && Array.isArray(value))
    return asList(value).map((each) =>
      Array.isArray(each) ? asList(each).with(0, placed(each[0])) : placed(each),
    );
  if (key === 'sounds')
    return Object.fromEntries(
      Object.entries(asFields(value)).map(([name, path]) => [
        name,
        typeof path === 'string' && !/^(file:|~|\{)/.test(path) ? whole(path) : path,
      ]),
    );
  return typeof value === 'string'
    ? value.replace(/(?<=\{file:)[^}~][^}]*(?=\})/g, (path) => whole(path).replaceAll('\\', '/'))
    : value;
}
