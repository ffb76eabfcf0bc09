import * as z from 'zod';
import { jsonIn } from '../../system/lines';
import { asPlan, within } from '../acts';
import type { Content, ReadOptions, Result } from '../archive';
import { asBlocks, type Blocks, textOf } from '../contentBlocks';
import { asFields, asText, asTime, type Fields } from '../fields';
import { holdsAny, type LogFormat, markersOf, noticeIfDamaged, said } from '../logs';
import { isLocalCommand, typedText, withoutEnvelope } from '../typedText';
import { formatInput, shortLine, subjectOf } from '../words';
import { actOfCall, detailedResult, shellOutputIn } from './acts';
import { answersIn, DIALOG_MARKERS, reasonInRefusal, saidInCall } from './dialogs';
import { MESSAGE_LEAD } from './inbox';

/** A message of ours is stored as the notice of a background task. */
const FROM_INBOX = new RegExp(`^<task-notification>.*?<system-reminder>\\s*${MESSAGE_LEAD}(.*)`, 's');

/** Claude Code puts this where a comment on an approval would be. */
const TOOL_LOADED = 'Tool loaded.';

/** Every line with contents holds one of these. */
const MARKERS = markersOf('"user"', '"assistant"', '_command"');
const [RESULT, REPLY] = [markersOf('"tool_result"'), markersOf('"assistant"')];

type Depth = Pick<ReadOptions, 'messagesOnly' | 'detailed'>;

/** The text of a prompt, whoever sent it. */
export const Input = z
  .unknown()
  .transform(asFields)
  .transform((record) =>
    record.type === 'user' || record.type === 'attachment' ? textOf(blocksIn(record)) : '',
  );

/** A prompt that was typed during a turn. */
function queuedIn({ attachment }: Fields): Fields {
  return asFields(asFields(attachment).type === 'queued_command' ? attachment : undefined);
}

export function blocksIn(record: Fields): Blocks {
  return asBlocks(asFields(record.message).content ?? queuedIn(record).prompt);
}

/** Old versions kept a subagent's records in its parent's file, where they are not the conversation. */
export function formatOf(options: Depth & { isSubagent: boolean }): LogFormat {
  return {
    contentsOf(line) {
      if (!holdsAny(line, MARKERS)) return [];
      const isOutput = options.messagesOnly && holdsAny(line, RESULT) && !holdsAny(line, REPLY);
      if (isOutput && !holdsAny(line, DIALOG_MARKERS)) return [];
      const json = jsonIn(line);
      const record = asFields(json);
      if (record.isSidechain === true && !options.isSubagent) return [];
      const at = asTime(record.timestamp);
      return [
        ...noticeIfDamaged(line, json),
        ...contentsOf(record, options).map((content) => ({ ...content, at })),
      ];
    },
  };
}

/** With `messagesOnly`, calls and results keep their places among the contents, but lack their text. */
export function contentsOf(record: Fields, depth: Depth): Content[] {
  const { type } = record;
  if (type === 'assistant') return repliesIn(record, depth);
  if (type === 'system') {
    const content = record.subtype === 'local_command' ? (asText(record.content) ?? '') : '';
    return isLocalCommand(content) ? said('user', typedText(content), 'command') : [];
  }
  if (type !== 'user' && type !== 'attachment') return [];
  const blocks = blocksIn(record);
  if (blocks.some(isResult)) return resultsIn(record, blocks, depth);

  const whole = textOf(blocks);
  const text = inboxMessageIn(whole) ?? (isTyped(record) ? promptIn(blocks) : '');
  return [
    ...said('user', text, isLocalCommand(whole) ? 'command' : undefined),
    ...(depth.detailed ? shellOutputIn(whole) : []),
  ];
}

function isResult(block: Fields): boolean {
  return block.type === 'tool_result' && typeof block.tool_use_id === 'string';
}

/** The results, and then what the user typed into their dialog. */
function resultsIn(record: Fields, blocks: Blocks, { messagesOnly, detailed }: Depth): Content[] {
  const results = blocks.filter(isResult).map((block): Result => {
    const failed = block.is_error === true;
    const text = messagesOnly && !failed ? '' : textOf(asBlocks(block.content));
    return { kind: 'result', callId: asText(block.tool_use_id) ?? '', failed, text };
  });
  const { toolUseResult } = record;
  const words = [
    ...results.map(({ failed, text }) => (failed ? reasonInRefusal(text) : '')),
    ...answersIn(toolUseResult),
    ...typedIn(blocks).filter((text) => text !== TOOL_LOADED),
  ];
  // The record's details do not say which of several results they belong to.
  const details =
    results.length === 1 ? { toolUseResult, toolDenialKind: asText(record.toolDenialKind) } : {};
  return [
    ...results.map((result) => (detailed ? detailedResult(result, details) : result)),
    ...(isTyped(record) ? said('user', words.filter(Boolean).join('\n'), 'tool') : []),
  ];
}

function inboxMessageIn(text: string): string | undefined {
  const rest = FROM_INBOX.exec(text)?.[1] ?? '';
  const end = rest.lastIndexOf('</system-reminder>');
  return end < 0 ? undefined : withoutEnvelope(rest.slice(0, end).trim());
}

function repliesIn(record: Fields, depth: Depth): Content[] {
  const blocks = blocksIn(record);
  if (record.isApiErrorMessage === true)
    return [{ kind: 'result', callId: '', failed: true, text: textOf(blocks) }];
  // Claude Code's own filler, such as "No response requested."
  if (asFields(record.message).model === '<synthetic>') return [];
  const contents: Content[] = [];
  for (const block of blocks) {
    if (block.type === 'text') contents.push(...said('assistant', asText(block.text) ?? ''));
    else if (block.type === 'tool_use') contents.push(...callIn(block, asText(record.cwd), depth));
  }
  return contents;
}

function callIn({ id: callId, name: tool, input }: Fields, cwd: string | undefined, depth: Depth): Content[] {
  if (typeof callId !== 'string' || typeof tool !== 'string') return [];
  const act = depth.detailed ? actOfCall(tool, input) : undefined;
  const words = said('assistant', saidInCall(tool, input), 'tool');
  const summary = depth.messagesOnly ? '' : shortLine(`${tool} ${within(cwd, subjectOf(input) ?? '')}`);
  return [
    ...(act?.tool === 'plan' ? asPlan(words) : words),
    {
      kind: 'call',
      callId,
      tool,
      summary,
      input: depth.messagesOnly ? '' : formatInput(input),
      ...(act && { act }),
    },
  ];
}

function isTyped(record: Fields): boolean {
  const queued = queuedIn(record);
  const kind = asText(asFields(record.origin).kind) ?? asText(asFields(queued.origin).kind) ?? 'human';
  return (
    kind === 'human' && record.isMeta !== true && record.isCompactSummary !== true && queued.isMeta !== true
  );
}

function typedIn(blocks: Blocks): string[] {
  return blocks
    .map((block) => (block.type === 'text' ? typedText(asText(block.text) ?? '') : ''))
    .filter(Boolean);
}

function promptIn(blocks: Blocks): string {
  const texts = typedIn(blocks);
  return texts.length > 0 ? texts.join('\n') : textOf(blocks.filter(({ type }) => type === 'image'));
}
