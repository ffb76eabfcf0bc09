import * as l10n from '@vscode/l10n';
import type { ThreadEntry, Parked, QuickResume } from '../../shared/threads';
import type { ThreadFolder } from './folder';
import { linksIn } from './markdown/links';
import { findSection, textOf } from './markdown/sections';
import type { Readme } from './readme';

// Schema 2 keeps its lists in index files beside the README.

const LINE = /^\s*[-*]\s+(?<id>[^\s:]+)(?::(?<state>\S+))?\s+\[/;

interface Listed extends Pick<ThreadEntry, 'path' | 'title' | 'state'> {
  readonly id: string;
}

export interface Indexes {
  readonly quickResume: QuickResume;
  readonly problem?: string;
  /** By path. */
  readonly files: ReadonlyMap<string, Pick<ThreadEntry, 'title' | 'state'>>;
}

function parseIndex(text: string): Listed[] {
  return text.split(/[\r\n]+/).flatMap((line) => {
    const { id, state } = LINE.exec(line)?.groups ?? {};
    const [link] = linksIn(line);
    return id && link ? [{ id, state: state?.toLowerCase(), title: link.text, path: link.path }] : [];
  });
}

export async function readIndexes(folder: ThreadFolder, thread: string, readme: Readme): Promise<Indexes> {
  const read = async (name: string): Promise<string> => (await folder.read(thread, `${name}.md`)) ?? '';
  const names = [
    'sessions-index',
    'decisions-index',
    'decisions-retired',
    'artifacts-index',
    'artifacts-retired',
  ];
  const listed = (await Promise.all(names.map(read))).flatMap(parseIndex);

  const todoText = await read('todos-index');
  const todos = parseIndex(todoText);
  const open = todos.filter(({ state }) => state === 'active' || state === 'started');
  const chosen: readonly string[] =
    /next_steps:\s*\[([^[\]]*)\]/.exec(todoText)?.[1]?.match(/[^\s,'"]+/g) ?? [];
  const ranks = new Map([...new Set(chosen)].map((id, rank) => [id, rank]));
  const rankOf = ({ id }: Listed): number => ranks.get(id) ?? ranks.size;
  const { page, quickResume } = readme;
  const isNewer = (await folder.read(thread, 'todos-index.json')) !== undefined;
  return {
    problem: isNewer
      ? l10n.t('Its to-dos are in todos-index.json, which is not read. Open its README.')
      : undefined,
    files: new Map(listed.map(({ path, title, state }) => [path, { title, state }])),
    quickResume: {
      ...quickResume,
      focus: quickResume.focus || textOf(page, findSection(page, 'Status')),
      nextSteps: open.sort((first, second) => rankOf(first) - rankOf(second)).map(({ title }) => title),
      parked: todos.filter(({ state }) => state === 'parked').map(asParked),
    },
  };
}

function asParked({ id, title }: Listed): Parked {
  return { date: /^(\d{4})(\d\d)(\d\d)/.exec(id)?.slice(1).join('-'), topic: title };
}
