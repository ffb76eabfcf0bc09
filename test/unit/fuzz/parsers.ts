import * as z from 'zod';
import { terminalAgents } from '../../../extension/agents';
import { asFields } from '../../../extension/agents/fields';
import { folderOf } from '../../../extension/agents/bob/folder';
import { entriesOf, MessageData, typedText } from '../../../extension/agents/bob/message';
import { askOf, readRequest } from '../../../extension/agents/claude/asks';
import * as claudeRecords from '../../../extension/agents/claude/records';
import { foldTranscript } from '../../../extension/agents/claude/transcript';
import * as codexRecords from '../../../extension/agents/codex/records';
import { foldRollout } from '../../../extension/agents/codex/rollout';
import { createSignalReader } from '../../../extension/agents/codex/signals';
import * as copilotEvents from '../../../extension/agents/copilot/contents';
import * as opencodeParts from '../../../extension/agents/opencode/contents';
import * as piRecords from '../../../extension/agents/pi/records';
import { choose } from '../../../extension/cli/choosing';
import { fold, oneLine } from '../../../shared/fold';
import { greetingIn } from '../../../extension/hosts/greeting';
import { listingOf } from '../../../extension/hosts/listing';
import { HostName } from '../../../extension/hosts/names';
import { problemOfEnd } from '../../../extension/hosts/problems';
import { AgentsOnHost } from '../../../extension/hosts/protocol/agents';
import { planImport } from '../../../extension/terminals/importing/planImport';
import { parseSnapshot } from '../../../extension/snapshots/format';
import { projectKeyOf } from '../../../extension/snapshots/projects';
import { classifyCommand } from '../../../extension/terminals/startCommands/rules';
import { tryParseJson } from '../../../extension/system/json';
import { parseOpeners } from '../../../extension/system/processes/bsd/lsof';
import { listProcesses } from '../../../extension/system/processes/bsd/ps';
import {
  parseCommandLine,
  parseEnvironment,
  parseStat,
} from '../../../extension/system/processes/linux/formats';
import { parseLocks } from '../../../extension/system/processes/linux/locks';
import { splitCommandLine } from '../../../extension/system/processes/windows/commandLine';
import { commandLineFor } from '../../../extension/system/shells';
import { lastShutdown } from '../../../extension/system/shutdown';
import { readIndexes } from '../../../extension/threads/indexes';
import { MarkdownPage } from '../../../extension/threads/markdown/page';
import { nested } from '../../../extension/threads/markdown/sections';
import { newThreadName } from '../../../extension/threads/names';
import { Readme } from '../../../extension/threads/readme';
import { namesUnder } from '../../../extension/threads/relations';
import { parseDocument } from '../../../extension/workspaces/document';
import { parseNameStatus } from '../../../extension/worktrees/changes';
import { parseWorktrees } from '../../../extension/worktrees/git';
import { BEGIN, END, stateOfBlock, withBlock } from '../../../extension/worktrees/roleBlock';
import { fixture } from '../../support/builders';
import { agentsOnHost, needOnHost, rowOnHost } from '../../support/hostReports';
import { claude, codex } from '../../support/transcripts';

export interface Parser {
  parse(text: string): unknown;
  /** What its input is put together from. */
  readonly pieces: readonly string[];
  /** Good JSON, to be damaged. */
  readonly samples?: readonly string[];
  /** It may throw an `Error` of its own. */
  readonly refuses?: boolean;
}

const JSON_PIECES = ['{', '}', '[', ']', '"', ':', ',', 'null', '1e999', '"__proto__"', '\\u'];
const SHELL = [' ', '\n', '"', "'", '\\', '$', '(', ')', ';', '=', '-', '%', '@', ':', 'a', '1'];
const MARKDOWN = [
  ' ',
  '\n',
  '\r',
  '#',
  '- ',
  '`',
  '~',
  '<!--',
  '-->',
  '---',
  '\n\na\n====',
  '[',
  ']',
  '(',
  ')',
  '\\',
  'a',
  ', ',
];
const LINK = '[a](../a/README.md)';

const linesOf = (...names: string[]) => names.flatMap((name) => fixture(name).trim().split('\n'));
const blockOf = (line: string) => ({ offset: 0, bytes: Buffer.from(line) });
const snapshot = fixture('stored/snapshot-v1.json');
const snapshotRead = parseSnapshot(snapshot);

function readClaude(line: string) {
  foldTranscript({}, line);
  claudeRecords.formatOf({ isSubagent: false, detailed: true }).contentsOf(blockOf(line));
  return claudeRecords.formatOf({ isSubagent: false }).contentsOf(blockOf(line));
}

function readCodex(line: string) {
  foldRollout({}, line);
  codexRecords.folderToldIn(blockOf(line));
  codexRecords.formatOf('paginated', false, true).contentsOf(blockOf(line));
  return (['events', 'items'] as const).map((speech) =>
    codexRecords.formatOf(speech).contentsOf(blockOf(line)),
  );
}

export const parsers: Record<string, Parser> = {
  'a workspace file': {
    parse: (text) => parseDocument('shop', text),
    pieces: JSON_PIECES,
    samples: [fixture('stored/v1/workspaces/shop.json')],
  },
  "a host's agents": {
    parse(text) {
      const agents = tryParseJson(AgentsOnHost, text);
      return agents && listingOf(agents, { host: 'build' }, 0);
    },
    pieces: JSON_PIECES,
    samples: [JSON.stringify(agentsOnHost({ sessions: [rowOnHost()], needs: [needOnHost()] }))],
  },
  "a host's name, first line and last words": {
    parse: (text) => [HostName.safeParse(text), greetingIn(text, 'build'), problemOfEnd('build', 255, text)],
    pieces: [...SHELL, 'AI-WORKSPACE ', 'missing v', 'wsl:'],
  },
  'a snapshot': { parse: parseSnapshot, pieces: JSON_PIECES, samples: [snapshot], refuses: true },
  'a file to import': {
    parse: (text) => planImport(text, [], 0),
    pieces: JSON_PIECES,
    samples: [
      JSON.stringify({
        workspaces: ['w1', 'w2'].map((id) => ({
          ...{ id, name: 'shop', lastActiveAt: '2026-01-01', terminalLocation: 'panel' },
          terminals: [
            { id: 'a', name: 'a', cwd: '/a', kind: 'claude', claudeSessionId: 's' },
            { id: 'b', name: 'b', cwd: '/b', kind: 'plain', startCommand: 'codex resume s' },
          ],
        })),
      }),
    ],
    refuses: true,
  },
  'a record of Claude': {
    parse: readClaude,
    pieces: JSON_PIECES,
    samples: linesOf(
      'claude/interrupted.jsonl',
      'claude/apiError.jsonl',
      'claude/usageLimit.jsonl',
      'claude/tools.jsonl',
    ),
  },
  'a prompt to Claude': {
    parse: (text) => readClaude(JSON.stringify(claude.user(text))),
    pieces: ['<task-notification>', '<system-reminder>', '</system-reminder>', ' ', 'a'].concat(
      '<system-reminder>Message through AI Workspace:',
    ),
  },
  'a request of Claude': {
    parse(text) {
      const request = readRequest(text);
      return request && askOf(request.tool, request.input);
    },
    pieces: JSON_PIECES,
    samples: Object.entries({
      Edit: { file_path: 'a', old_string: 'b', new_string: 'c' },
      AskUserQuestion: { questions: [{ question: 'a', options: [{ label: 'b' }] }] },
    }).map(([tool, input]) => JSON.stringify({ session_id: 's', tool_name: tool, tool_input: input })),
  },
  'a record of Codex': {
    parse: readCodex,
    pieces: JSON_PIECES,
    samples: linesOf(
      ...['legacy', 'failed', 'pendingApproval', 'pendingQuestion', 'tools', 'codeMode'].map(
        (name) => `codex/${name}.jsonl`,
      ),
    ),
  },
  'a prompt or a patch of Codex': {
    parse: (text) =>
      [
        codex.item('user', text),
        codex.event({ type: 'custom_tool_call', call_id: 'c', name: 'apply_patch', input: text }),
      ].map((record) => readCodex(JSON.stringify(record))),
    pieces: [
      '# Context from my IDE setup:',
      '\n## My request for Codex:',
      '<cwd>',
      '*** ',
      'Add File: ',
      '\n',
      'a',
    ],
  },
  "Codex's terminal output": {
    parse: (text) => createSignalReader()(text),
    pieces: ['\x1b]0;', '\x1b]7501;', '\x07', '\x1b', '\\', 'state=blocked', ':', '%', 'aaaaaaaa-'],
  },
  'a record of Pi': {
    parse: (line) => piRecords.formatOf({ detailed: true }).contentsOf(blockOf(line)),
    pieces: JSON_PIECES,
    samples: linesOf('pi/edits.jsonl', 'pi/branches.jsonl'),
  },
  'an event of Copilot': {
    parse: (line) => copilotEvents.formatOf({ detailed: true }).contentsOf(blockOf(line)),
    pieces: JSON_PIECES,
    samples: linesOf('copilot/edits.jsonl', 'copilot/dialogs.jsonl', 'copilot/patches.jsonl'),
  },
  'a part of opencode': {
    parse(text) {
      const row = { id: 'a', at: 1, data: asFields(tryParseJson(z.unknown(), text)) };
      return [true, false].map((isAssistant) =>
        opencodeParts.contentsOf({ ...row, isAssistant, parts: [row] }, { detailed: true }),
      );
    },
    pieces: JSON_PIECES,
    samples: linesOf('opencode/1.19.5.sql').flatMap(
      (line) => /^INSERT INTO (?:part|message) .*?'(\{.*\})'\);$/.exec(line)?.[1].replaceAll("''", "'") ?? [],
    ),
  },
  'a request that a plugin reports': {
    parse: (text) => terminalAgents.map(({ prompts }) => prompts?.offerOf?.(tryParseJson(z.unknown(), text))),
    pieces: JSON_PIECES,
    samples: [
      {
        permission: 'edit',
        always: ['*'],
        call: { tool: 'edit', input: { filePath: 'a', oldString: 'b', newString: 'c' } },
      },
      { questions: [{ question: 'a', options: [{ label: 'b' }] }] },
    ].map((details) => JSON.stringify(details)),
  },
  'a message of Bob': {
    parse(text) {
      const data = tryParseJson(MessageData, text);
      return [typedText(text), data && entriesOf({ role: 'user', at: 0, position: 0, data })];
    },
    pieces: ['<task>', '</task>', '<environment_details>', '</environment_details>', ' '],
    samples: [
      '{"content":[{"text":"a"}],"toolCalls":[{"id":"c","name":"n","arguments":{"path":"p"}}],"_meta":{}}',
    ],
  },
  'a folder of Bob or of a snapshot': {
    parse: (text) => [folderOf({ directory: text }), projectKeyOf(text, 'win32')],
    pieces: ['file:', '/', '\\', 'c:', '%', '%e9', 'a'],
  },
  "an agent's arguments": {
    parse: (text) => terminalAgents.map((agent) => agent.parseArguments(text.split(' '))),
    pieces: [' ', '-', '=', 'c', 'p', ' --resume', ' resume', ' --add-dir', ' --settings', ' -c', ' a', '{'],
  },
  'a typed command': {
    parse: classifyCommand,
    pieces: [...SHELL, 'claude ', 'sudo ', 'export ', 'make ', 'ssh ', ' -f', 'set -x', '$env:'],
  },
  'a command to type': {
    parse: (text) =>
      commandLineFor(
        (['posix', 'fish', 'powershell', 'cmd'] as const)[text.length % 4],
        { executable: 'a', args: [text], env: {} },
        'win32',
      ),
    pieces: [...SHELL, '\\"'],
    refuses: true,
  },
  'a Windows command line': { parse: splitCommandLine, pieces: [' ', '\t', '"', '\\', 'a'] },
  'a file of /proc': {
    parse: (text) => [parseStat(text), parseCommandLine(text), parseEnvironment(text)],
    pieces: [' ', '(', ')', '\0', '=', '1', 'Z', '__proto__'],
  },
  'the output of ps': {
    parse: (text) => listProcesses(async () => text),
    pieces: [' ', '\n', '1', 'a', '1 0 Ss Tue Mar  3 09:15:02 2026 '],
    refuses: true,
  },
  'a list of locks': {
    parse: (text) => [parseLocks(text), parseOpeners(text)],
    pieces: [
      '\n1: FLOCK ',
      '\n1: FLOCK ADVISORY WRITE 7 fd:01:',
      '\np',
      '\ni',
      '\n',
      ' ',
      ':',
      '-',
      '1',
      'a',
    ],
  },
  'a listing of git': {
    parse: (text) => [parseWorktrees(text), parseNameStatus(text)],
    pieces: [
      '\n\nworktree ',
      '\nbranch refs/heads/',
      '\nHEAD ',
      '\nlocked',
      '\n',
      '\0',
      'M\0',
      '/',
      '..',
      'a',
    ],
  },
  'a record of shutdowns': {
    parse: (text) =>
      Promise.all(
        ['linux', 'darwin', 'win32'].map((platform) => lastShutdown(platform, 0, async () => text)),
      ),
    pieces: ['\nshutdown', ' ', '1', '2026-', 'Mar ', '09:15'],
  },
  'a choice of rows': {
    parse: (text) => choose(snapshotRead, text),
    pieces: [' ', ',', '-', 'w', '1', '0', 'open'],
    refuses: true,
  },
  'a text to search': { parse: (text) => fold(oneLine(text)), pieces: [' ', '\n', 'İ', 'ß', '\u0301', 'a'] },
  'a role block': {
    parse: (text) => [stateOfBlock(text), withBlock(text, text)],
    pieces: [BEGIN, `${BEGIN}a\n`, END, ' ', '\t', '\r', '\n', 'a'],
  },
  "a thread's name": { parse: newThreadName, pieces: [' ', '-', '.', 'đ', 'a'], refuses: true },
  "a thread's README": {
    parse(text) {
      const readme = new Readme(new MarkdownPage(text));
      readme.markSaved('2026-01-01');
      readme.add('Parked', ['a']);
      return [readme.quickResume, readme.titles, namesUnder(readme, 'Related Threads'), nested(text, 2)];
    },
    pieces: [
      ...MARKDOWN,
      LINK,
      '**Next steps**:\n- a\n',
      '**Related Threads**: ',
      '**Last Session**: ',
      '\n  a',
    ],
  },
  "a thread's index": {
    parse: (text) => readIndexes({ read: async () => text }, 'a', new Readme(new MarkdownPage(''))),
    pieces: [' ', '\n', '- ', ':', '[', ']', 'a', 'a,', 'next_steps: [', `- a:active ${LINK}\n`],
  },
};
