import * as l10n from '@vscode/l10n';
import type { Entry } from '../../agents';
import type { StoredSession } from '../port';
import { agentLabelOf, titleOf } from './header';
import { inertMarkdown } from './inertMarkdown';

type Call = Extract<Entry, { kind: 'call' }>;
type Result = Extract<Entry, { kind: 'result' }>;

const LINE_END = /\r\n?|\n/g;
const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();
const asMarkdown = (text: string): string => oneLine(text).replace(/[\\`*_[\]<>&#~]/g, '\\$&');
const asHtml = (text: string): string =>
  oneLine(text).replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function fenced(text: string): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}\n\n`;
}

/** A code fence or a block of HTML that is left open would swallow what follows. In doubt, true. */
function mayStayOpen(text: string): boolean {
  let open: { readonly indent: string; readonly fence: string } | undefined;
  for (const line of text.split(LINE_END)) {
    const [, indent = '', fence = '', rest = ''] = /^( {0,3})(`{3,}|~{3,})(.*)/s.exec(line) ?? [];
    if (open) {
      if (line !== '' && !line.startsWith(open.indent)) return true;
      if (fence.startsWith(open.fence) && /^[ \t]*$/.test(rest)) open = undefined;
    } else if (/^ {0,3}</.test(line) || (fence.startsWith('`') && rest.includes('`'))) return true;
    else if (fence) open = { indent, fence };
  }
  return open !== undefined;
}

/** Whatever is open inside a quotation ends with it. */
function contained(text: string): string {
  return mayStayOpen(text) ? `> ${text.replace(LINE_END, '\n> ')}` : text;
}

function folded(summary: string, call: Call | undefined, result: Result | undefined): string {
  const label = result?.failed ? l10n.t('{0} (failed)', summary) : summary;
  const blocks = [call?.input, result?.text].map((text) => (text ? fenced(text) : ''));
  return `<details>\n<summary>${asHtml(label)}</summary>\n\n${blocks.join('')}</details>\n\n`;
}

function heading(session: StoredSession): string {
  const facts = [
    [l10n.t('Agent'), agentLabelOf(session)],
    [l10n.t('Folder'), session.cwd],
    [l10n.t('Branch'), session.branch],
    [l10n.t('Model'), session.model],
    [l10n.t('Session'), session.transcript.id],
  ] as const;
  const lines = facts.map(([name, value]) => (value ? `- ${name}: ${asMarkdown(value)}\n` : ''));
  return `# ${asMarkdown(titleOf(session))}\n\n${lines.join('')}\n`;
}

/** What cannot be made safe as Markdown is given as code. */
function message(text: string): string {
  const inert = inertMarkdown(contained(text.trimEnd()));
  return inert === undefined ? fenced(text) : `${inert}\n\n`;
}

/** Holds back one half of a tool call at most, to fold it together with the other half if that follows at once. */
export async function* markdownOf(
  session: StoredSession,
  entries: AsyncIterable<Entry>,
): AsyncGenerator<string> {
  yield heading(session);
  const unanswered = new Map<string, string>();
  const alone = (half: Call | Result): string => {
    if (half.kind === 'call') {
      unanswered.set(half.callId, half.summary);
      return folded(half.summary, half, undefined);
    }
    if (half.leftOut) return `_${asMarkdown(half.text)}_\n\n`;
    const summary = unanswered.get(half.callId);
    unanswered.delete(half.callId);
    return folded(summary ? l10n.t('Result of {0}', summary) : l10n.t('Tool result'), undefined, half);
  };
  let held: Call | Result | undefined;
  let speaker: string | undefined;
  let wasRewound = false;
  for await (const entry of entries) {
    const half = held;
    held = undefined;
    const [call, result] = half?.kind === 'call' ? [half, entry] : [entry, half];
    if (call.kind === 'call' && result?.kind === 'result' && call.callId === result.callId) {
      yield folded(call.summary, call, result);
      continue;
    }
    if (half) yield alone(half);
    if (entry.rewound && !wasRewound) yield `_${l10n.t('Rewound turns are left out here.')}_\n\n`;
    wasRewound = entry.rewound ?? false;
    if (wasRewound) continue;

    const name = entry.kind === 'message' && entry.role === 'user' ? l10n.t('You') : agentLabelOf(session);
    if (name !== speaker || entry.kind === 'message') yield `## ${name}\n\n`;
    speaker = name;
    if (entry.kind === 'message') yield message(entry.text);
    else held = entry;
  }
  if (held) yield alone(held);
}
