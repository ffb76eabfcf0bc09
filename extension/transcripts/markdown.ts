import * as l10n from '@vscode/l10n';
import type { Entry } from '../agents';
import type { StoredSession } from '../history/port';
import { agentLabelOf, titleOf } from './header';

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

/** Holds back one call at most, to fold it together with a result that follows at once. */
export async function* markdownOf(
  session: StoredSession,
  entries: AsyncIterable<Entry>,
): AsyncGenerator<string> {
  yield heading(session);
  const unanswered = new Map<string, string>();
  let held: Call | undefined;
  let speaker: string | undefined;
  for await (const entry of entries) {
    const call = held;
    held = undefined;
    if (call && entry.kind === 'result' && entry.callId === call.callId) {
      yield folded(call.summary, call, entry);
      continue;
    }
    if (call) {
      unanswered.set(call.callId, call.summary);
      yield folded(call.summary, call, undefined);
    }

    const name = entry.kind === 'message' && entry.role === 'user' ? l10n.t('You') : agentLabelOf(session);
    if (name !== speaker || entry.kind === 'message') yield `## ${name}\n\n`;
    speaker = name;
    if (entry.kind === 'message') yield `${contained(entry.text.trimEnd())}\n\n`;
    else if (entry.kind === 'call') held = entry;
    else {
      const summary = unanswered.get(entry.callId);
      unanswered.delete(entry.callId);
      yield folded(summary ? l10n.t('Result of {0}', summary) : l10n.t('Tool result'), undefined, entry);
    }
  }
  if (held) yield folded(held.summary, held, undefined);
}
