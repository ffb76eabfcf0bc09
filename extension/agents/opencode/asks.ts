import * as l10n from '@vscode/l10n';
import type { Ask, Grant } from '../../../shared/attention';
import { anyAction, markedLines, type Offer, withOtherArguments } from '../asks';
import { asFields, asList, asText, type Fields } from '../fields';

export function askOf(tool: string, input: unknown): Ask {
  const given = asFields(input);
  if (tool === 'question') return questionsOf(given.questions);
  // The description is the model's own account of the command, and must not pass for it.
  const { command, description, ...besideCommand } = given;
  if (tool === 'bash' && typeof command === 'string')
    return { kind: 'action', title: tool, body: withOtherArguments(command, besideCommand) };
  const { patchText, ...besidePatch } = given;
  if (tool === 'apply_patch' && typeof patchText === 'string')
    return { kind: 'change', title: tool, body: withOtherArguments(patchText, besidePatch) };
  return changeOf(tool, given) ?? anyAction(tool, input);
}

function changeOf(tool: string, { filePath, ...given }: Fields): Ask | undefined {
  if (typeof filePath !== 'string') return undefined;
  const { content, ...besideContent } = given;
  if (tool === 'write' && typeof content === 'string') {
    const title = l10n.t('Write {0}, in place of all that it holds', filePath);
    return {
      kind: 'change',
      title,
      body: withOtherArguments(markedLines('+ ', content).join('\n'), besideContent),
    };
  }
  const { oldString, newString, ...others } = given;
  if (tool !== 'edit' || typeof oldString !== 'string' || typeof newString !== 'string') return undefined;
  const lines = [...markedLines('- ', oldString), ...markedLines('+ ', newString)].join('\n');
  return { kind: 'change', title: `${tool} ${filePath}`, body: withOtherArguments(lines, others) };
}

function questionsOf(asked: unknown): Ask {
  const questions = asList(asked)
    .map(asFields)
    .map(({ question, options, multiple }) => ({
      text: asText(question) ?? '',
      multiple: multiple === true,
      options: asList(options)
        .map(asFields)
        .map(({ label, description }) => ({ label: asText(label) ?? '', description: asText(description) })),
    }));
  return { kind: 'questions', questions };
}

/** `details` are opencode's own request, with the `call` that made it. */
export function offerOf(details: unknown): Offer | undefined {
  const { questions, permission, patterns, metadata, always, call } = asFields(details);
  if (asList(questions).length > 0) return { ask: questionsOf(questions) };
  if (typeof permission !== 'string') return undefined;
  const { tool, input } = asFields(call);
  const ask = typeof tool === 'string' ? askOf(tool, input) : anyAction(permission, { patterns, metadata });
  // It may ask for something other than the tool itself, such as a folder outside the project.
  const isForTool =
    tool === undefined || permission === tool || (permission === 'edit' && ask.kind === 'change');
  const reason = [permission, ...asList(patterns)].join(' ');
  const isExplained = !isForTool && (ask.kind === 'action' || ask.kind === 'change');
  return {
    ask: isExplained ? { ...ask, reason } : ask,
    always: grantsOf(permission, always),
    takesReason: true,
  };
}

function grantsOf(permission: string, patterns: unknown): Grant[] | undefined {
  const subjects = asList(patterns).map((pattern) => `${permission}(${String(pattern)})`);
  const words = l10n.t('Allows {0} in all conversations of this terminal, until opencode is restarted.');
  return subjects.length > 0 ? [{ words, subjects }] : undefined;
}
