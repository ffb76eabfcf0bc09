import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { withInvisiblesShown } from '../../../shared/invisibles';
import { markedLines, withOtherArguments } from '../asks';
import { parsePatch, type PatchedFile } from '../patch';
import { callsInScript } from './script';

/** A patch as Needs you shows it. */
export interface ShownPatch {
  readonly title: string;
  readonly body: string;
}

const HERE_DOCUMENT = /^apply_patch <<(['"]?)(\w+)\1\n(.*)\n\2\n?$/s;

/** In the format of `apply_patch`. Undefined unless every line is understood. */
export function readPatch(text: string): ShownPatch | undefined {
  const lines = text.trim().split('\n');
  if (lines.shift() !== '*** Begin Patch' || lines.pop() !== '*** End Patch') return undefined;
  const { files, isExact } = parsePatch(lines);
  return isExact ? shown(files) : undefined;
}

/** Codex applies such a command itself, and asks as for a patch. Undefined if the command does anything else. */
export function patchInCommand(command: string): ShownPatch | undefined {
  const patch = HERE_DOCUMENT.exec(command)?.[3];
  return patch === undefined ? undefined : readPatch(patch);
}

/** Some models call their tools from JavaScript. The rest of the script is shown below the patch. */
export function patchInScript(script: string): ShownPatch | undefined {
  const [{ tool, input } = {}] = callsInScript(script);
  const patch = tool === 'apply_patch' && typeof input === 'string' ? readPatch(input) : undefined;
  const rest = script.replace(JSON.stringify(input), '…').trim();
  // Any other mention of `tools` could be a second call.
  if (!patch || rest.split('tools').length > 2) return undefined;
  return { title: patch.title, body: withOtherArguments(patch.body, { script: rest }) };
}

export const DaemonChanges = z.array(
  z.object({
    path: z.string(),
    kind: z.object({ type: z.enum(['add', 'delete', 'update']), move_path: z.string().nullish() }),
    /** For a file that is added or deleted, its text. */
    diff: z.string(),
  }),
);
export type DaemonChanges = z.infer<typeof DaemonChanges>;

/** `named` gives the path to show. */
export function showChanges(changes: DaemonChanges, named: (path: string) => string): ShownPatch | undefined {
  return shown(
    changes.map(({ path, kind: { type: kind, move_path: movedTo }, diff }) => ({
      kind,
      path: named(path),
      movedTo: movedTo && named(movedTo),
      lines:
        kind === 'update'
          ? markedLines('', movedTo ? diff.replace(`\n\nMoved to: ${movedTo}`, '') : diff)
          : markedLines(kind === 'add' ? '+' : '-', diff),
    })),
  );
}

function shown(changes: readonly PatchedFile[]): ShownPatch | undefined {
  const [first, second] = changes;
  if (!first) return undefined;
  if (!second) return { title: headingOf(first), body: first.lines.join('\n') };
  return {
    title: l10n.t('Change {0} files', changes.length),
    // A line break in a name must not pass for a line of the patch.
    body: changes.flatMap((change) => [withInvisiblesShown(headingOf(change)), ...change.lines]).join('\n'),
  };
}

function headingOf({ kind, path, movedTo }: PatchedFile): string {
  // Adding replaces a file that is there.
  if (kind === 'add') return l10n.t('Write {0}, in place of all that it holds', path);
  if (kind === 'delete') return l10n.t('Delete {0}', path);
  return movedTo ? l10n.t('Edit {0}, and move it to {1}', path, movedTo) : l10n.t('Edit {0}', path);
}
