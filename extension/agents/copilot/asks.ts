import * as l10n from '@vscode/l10n';
import type { Ask } from '../../../shared/attention';
import { anyAction, type Offer, withOtherArguments } from '../asks';
import { asFields, asText, type Fields } from '../fields';
import { formIn, questionsOf } from './forms';

/** As our plugin reports it, and as the events record it. */
export type RequestDetails =
  { readonly permission: unknown } | { readonly tool: string; readonly input: unknown };

/** Copilot's own notes on a request, and what its diff shows already. */
const NO_EFFECT = new Set([
  ...['kind', 'toolCallId', 'intention', 'canOfferSessionApproval', 'commandIdentifiers'],
  ...['newFileContents', 'fileEdits'],
]);

export function offerOf(details: unknown): Offer | undefined {
  const { permission, tool, input } = asFields(details);
  if (permission !== undefined) return { ask: permissionAsk(asFields(permission)) };
  if (typeof tool !== 'string') return undefined;
  const ask = askOf(tool, input);
  return { ask, takesReason: ask.kind === 'plan' };
}

export function askOf(tool: string, input: unknown): Ask {
  const { planContent, summary } = asFields(input);
  if (tool === 'ask_user') return { kind: 'questions', questions: questionsOf(formIn(input)) };
  if (tool !== 'exit_plan_mode') return anyAction(tool, input);
  return { kind: 'plan', body: [asText(summary), asText(planContent)].filter(Boolean).join('\n\n') };
}

function permissionAsk(request: Fields): Ask {
  const given = Object.fromEntries(
    Object.entries(request).filter(([name]) => !NO_EFFECT.has(name) && !name.startsWith('_')),
  );
  const { fullCommandText: command, ...besideCommand } = given;
  if (typeof command === 'string')
    return { kind: 'action', title: l10n.t('Run'), body: withOtherArguments(command, besideCommand) };
  const { fileName, diff, ...besideDiff } = given;
  if (typeof fileName !== 'string' || typeof diff !== 'string')
    return anyAction(asText(request.kind) ?? '', given);
  // The head of a first file says no more than the title, unless it is deleted or moved.
  const [head = '', from, to] = /^\ndiff --git [^]*?\n--- a\/(.*)\n\+\+\+ b\/(.*)\n/.exec(diff) ?? [];
  const isPlain = (from === to || from === 'dev/null') && !diff.includes('\ndiff --git ', 1);
  const body = withOtherArguments(diff.slice(isPlain ? head.length : 0).replace(/^\n|\n+$/g, ''), besideDiff);
  return { kind: 'change', title: l10n.t('Edit {0}', fileName), body };
}
