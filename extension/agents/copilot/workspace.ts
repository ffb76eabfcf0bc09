// `workspace.yaml` is a flat map of scalars, and the only place that has a session's name.
import { join } from 'node:path';
import { readText } from '../../system/files';
import { WORKSPACE_FILE } from './sessionFiles';

export interface Workspace {
  readonly cwd?: string;
  readonly branch?: string;
  /** Given by the user. */
  readonly name?: string;
  /** Generated, or the first prompt. */
  readonly autoName?: string;
}

const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|(\n\s*)|(.))/g;

export async function readWorkspace(sessionFolder: string): Promise<Workspace> {
  return parseWorkspace((await readText(join(sessionFolder, WORKSPACE_FILE))) ?? '');
}

export function parseWorkspace(text: string): Workspace {
  // A value goes on for as long as its lines are indented or blank.
  const entries = text.replaceAll('\r\n', '\n').split(/\n(?=\S)/);
  const valueOf = (key: string): string | undefined => {
    const entry = entries.find((each) => each.startsWith(`${key}:`));
    return entry && scalarIn(entry.slice(key.length + 1).trim());
  };
  const [name, summary] = [valueOf('name'), valueOf('summary')];
  // Before there was `user_named`, the generated one was the `summary`.
  const isGiven = valueOf('user_named') !== 'false';
  return {
    cwd: valueOf('cwd'),
    branch: valueOf('branch'),
    name: isGiven ? name : undefined,
    autoName: isGiven ? summary : (name ?? summary),
  };
}

/** On one line, which is how all of these are shown. */
function scalarIn(written: string): string | undefined {
  if (/^(null|~|)$/.test(written)) return undefined;
  const text = written.startsWith("'")
    ? written.slice(1, -1).replaceAll("''", "'")
    : written.startsWith('"')
      ? unescaped(written.slice(1, -1))
      : written.replace(/^[|>].*/, '');
  const lines = text.split('\n').map((line) => line.trim());
  return lines.filter(Boolean).join(' ') || undefined;
}

function unescaped(text: string): string {
  return text.replace(
    ESCAPE,
    (_, byte?: string, unit?: string, point?: string, fold?: string, sign?: string) => {
      const hex = byte ?? unit ?? point;
      if (hex !== undefined) return String.fromCodePoint(parseInt(hex, 16));
      // A letter stands for white space or a control character.
      return fold === undefined && sign !== undefined ? sign.replace(/\w/, ' ') : '';
    },
  );
}
