import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { terminalAgents } from '../../extension/agents';
import { createApp } from '../../extension/app/createApp';
import type { Action, Keys, MenuEntry } from '../../extension/system/action';
import { CHORD_PREFIX } from '../../shared/chordPrefix';
import { fakePorts, placesIn } from './fakes/ports';

const ON_DASHBOARD = String.raw`webviewId =~ /^aiWorkspace\./`;
/** A remote window's files reach its extensions as plain files. */
const IS_FILE = 'resourceScheme =~ /^(file|vscode-remote)$/';
const IN_DIFF = "activeEditor == 'multiDiffEditor' && aiWorkspace.inDiff";
const OUR_COMMENT = "commentController == 'aiWorkspace.review'";
const IS_BRIEF = String.raw`resourcePath =~ /handovers.[0-9a-f]{16}.[^.]+\.brief\.md$/`;
const IN_PALETTE = { withFile: IS_FILE, withBrief: IS_BRIEF, withComments: 'aiWorkspace.hasComments' };
const MORE = 'aiWorkspace.more';

const onRow = (section: string, when?: string) =>
  [ON_DASHBOARD, `webviewSection == '${section}'`, when].filter(Boolean).join(' && ');

/** The editor's menus that an entry stands for, each with its `when`. */
function placesOf({ on, when }: MenuEntry): [string, string | undefined][] {
  if (on === 'more') return [[MORE, when]];
  if (on === 'dashboard') return [['view/title', String.raw`view =~ /^aiWorkspace\.dashboard/`]];
  if (on === 'file')
    return [
      ['editor/context', IS_FILE],
      ['editor/title/context', IS_FILE],
      ['explorer/context', `${IS_FILE} && !explorerResourceIsFolder`],
    ];
  if (on === 'brief') return [['editor/title', IS_BRIEF]];
  if (on === 'diff') return [['editor/title', [IN_DIFF, when].filter(Boolean).join(' && ')]];
  if (on === 'newComment')
    return [['comments/commentThread/context', `${OUR_COMMENT} && commentThreadIsEmpty`]];
  if (on === 'comment') return [['comments/comment/title', `${OUR_COMMENT} && comment == 'saved'`]];
  if (on === 'editedComment') return [['comments/comment/context', OUR_COMMENT]];
  if (on !== 'terminalTab') return [['webview/context', onRow(on, when)]];
  return [
    ['terminal/title/context', undefined],
    ['editor/title/context', "resourceScheme == 'vscode-terminal'"],
  ];
}

/** The chord comes last, which makes it the key that the palette shows. */
function bindingsOf(command: string, { chord, direct }: Keys): object[] {
  const asChord = { command, key: `${CHORD_PREFIX.key} ${chord}`, mac: `${CHORD_PREFIX.mac} ${chord}` };
  if (!direct) return [asChord];
  const { key, mac, takenInCursor } = direct;
  return [{ command, key, mac, when: takenInCursor && '!aiWorkspace.inCursor' }, asChord];
}

/** The actions of the real root, which runs for a moment on fake ports. */
export async function allActions(): Promise<ReadonlyMap<string, Action>> {
  const home = mkdtempSync(join(tmpdir(), 'aiw-'));
  const app = await createApp(fakePorts({}), placesIn(home));
  await app.shutDown();
  // Not at once, since on Windows its last writes must end first.
  await rm(home, { recursive: true, force: true, maxRetries: 10 });
  return app.actions.all();
}

/** The setting for each agent's path, and its description. */
export function pathSettings() {
  return terminalAgents.map(({ id, label, executable }) => ({
    name: `aiWorkspace.${id}.path`,
    schema: { type: 'string', default: '', scope: 'machine', markdownDescription: `%setting.${id}.path%` },
    key: `setting.${id}.path`,
    text: `Path of the ${label} executable. When empty, \`${executable}\` is looked up on PATH.`,
  }));
}

/** All that the manifest says of commands. */
export function manifestOf(actions: ReadonlyMap<string, Action>) {
  const commands = [...actions]
    .filter(([, { title }]) => title)
    .map(([name, action]) => ({ ...action, name, command: `aiWorkspace.${name}` }));
  const menus: Record<string, object[]> = {
    commandPalette: commands
      .filter(({ inPalette }) => inPalette !== undefined)
      .map(({ command, inPalette }) => ({
        command,
        when: inPalette ? (IN_PALETTE[inPalette] ?? `aiWorkspace.${inPalette}`) : 'false',
      })),
    'webview/context': [{ submenu: MORE, when: onRow('agent'), group: '5_more' }],
  };
  for (const { command, menus: entries = [] } of commands)
    for (const entry of entries)
      for (const [menu, when] of placesOf(entry))
        (menus[menu] ??= []).push({ command, when, group: entry.group });

  return {
    names: commands.map(({ name }) => name),
    titles: Object.fromEntries(commands.map(({ name, title }) => [`command.${name}`, title])),
    contributes: {
      commands: commands.map(({ name, command, icon }) => ({
        command,
        title: `%command.${name}%`,
        category: '%category%',
        icon: icon && `$(${icon})`,
      })),
      menus,
      submenus: [{ id: MORE, label: '%menu.more%' }],
      keybindings: commands.flatMap(({ command, keys }) => (keys ? bindingsOf(command, keys) : [])),
      configurationDefaults: {
        // A terminal passes a single stroke to the shell unless its command is listed. A chord needs no entry.
        'terminal.integrated.commandsToSkipShell': commands
          .filter(({ keys }) => keys?.direct)
          .map(({ command }) => command),
        // The editor's default less `${cwdFolder}`, which makes "shop shop" of a title. It cannot be set for one tab.
        'terminal.integrated.tabs.description': '${task}${separator}${local}${separator}${host}',
      },
    },
  };
}
