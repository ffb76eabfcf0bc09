import { type Block, headOf, jsonIn } from '../../system/lines';
import { within } from '../acts';
import type { Content, ReadOptions, Result } from '../archive';
import { asBlocks, type Blocks, textOf } from '../contentBlocks';
import { asFields, asText, asTime, type Fields } from '../fields';
import { type LogFormat, noticeIfDamaged, said } from '../logs';
import { typedText } from '../typedText';
import { formatInput, shortLine, subjectOf } from '../words';
import { actOfCall, detailedResult } from './acts';

// The system prompt, an extension's messages, and the summaries of a compaction or a branch are nobody's words.

const ROLE = /^\{"type":"message",[^{]*"message":\{"role":"(\w+)"/;
/** What Pi sends for `/skill:name`. The arguments follow it. */
const SKILL = /^<skill name="([^"]+)" location="[^"]+">\n.*?\n<\/skill>(?:\n\n|$)/s;
/** What it puts before the first prompt for each `@file` on its command line. */
const ATTACHED = /<file name="([^"]+)">.*?<\/file>(?:\n|$)/gsy;

interface Depth extends Pick<ReadOptions, 'messagesOnly' | 'detailed'> {
  readonly cwd?: string;
}

/** Without parsing. Undefined if the start of the line does not tell, or it is no message. */
export function roleOf(line: Block): string | undefined {
  return ROLE.exec(headOf(line))?.[1];
}

export function messageIn({ type, message }: Fields): Fields {
  return asFields(type === 'message' ? message : undefined);
}

export function formatOf(depth: Depth): LogFormat {
  return {
    contentsOf(line) {
      const role = roleOf(line);
      if (role === 'system' || (role === 'toolResult' && depth.messagesOnly)) return [];
      const json = jsonIn(line);
      if (json === undefined) return line.bytes.length > 2 ? noticeIfDamaged(line, json) : [];
      const at = asTime(asFields(json).timestamp);
      return contentsOf(messageIn(asFields(json)), depth).map((content) => ({ ...content, at }));
    },
  };
}

/** With `messagesOnly`, calls keep their places among the contents, but lack their text. */
export function contentsOf(message: Fields, depth: Depth): Content[] {
  switch (message.role) {
    case 'user':
      return said('user', promptIn(asBlocks(message.content)));
    case 'assistant':
      return repliesIn(message, depth);
    case 'toolResult':
      return [resultIn(message, depth)];
    case 'bashExecution':
      return ownCommandIn(message, depth);
    default:
      return [];
  }
}

function promptIn(blocks: Blocks): string {
  const text = textOf(blocks.filter(({ type }) => type === 'text'));
  const typed = typedText(text.replace(SKILL, '/skill:$1 ').replace(ATTACHED, '@$1 '));
  return typed || textOf(blocks.filter(({ type }) => type === 'image'));
}

/** A reply that failed or was aborted. Pi runs none of its calls. */
export function isCutShort({ stopReason }: Fields): boolean {
  return stopReason === 'error' || stopReason === 'aborted';
}

/** The calls that a reply has made. */
export function callsIn(message: Fields): Blocks {
  return message.role === 'assistant' && !isCutShort(message) ? asBlocks(message.content).filter(isCall) : [];
}

function isCall({ type, id, name }: Fields): boolean {
  return type === 'toolCall' && typeof id === 'string' && typeof name === 'string';
}

function repliesIn(message: Fields, depth: Depth): Content[] {
  const contents = asBlocks(message.content).flatMap((block) => {
    if (block.type === 'text') return said('assistant', asText(block.text) ?? '');
    return isCall(block) && !isCutShort(message) ? callIn(block, depth) : [];
  });
  const text = asText(message.errorMessage) ?? String(message.stopReason);
  return isCutShort(message) ? [...contents, { kind: 'result', callId: '', failed: true, text }] : contents;
}

function callIn({ id, name, arguments: given }: Fields, { messagesOnly, detailed, cwd }: Depth): Content {
  const [callId, tool] = [String(id), String(name)];
  if (messagesOnly) return { kind: 'call', callId, tool, summary: '', input: '' };
  const summary = shortLine(`${tool} ${within(cwd, subjectOf(given) ?? '')}`);
  const act = detailed ? actOfCall(tool, given) : undefined;
  return { kind: 'call', callId, tool, summary, input: formatInput(given), ...(act && { act }) };
}

function resultIn(message: Fields, { detailed }: Depth): Result {
  const result: Result = {
    kind: 'result',
    callId: asText(message.toolCallId) ?? '',
    failed: message.isError === true,
    text: textOf(asBlocks(message.content)),
  };
  return detailed ? detailedResult(result, message) : result;
}

/** One that the user ran with `!`, or with `!!` to keep it from the model. */
function ownCommandIn(message: Fields, { detailed }: Depth): Content[] {
  const { command, output, exitCode, cancelled, excludeFromContext, timestamp } = message;
  if (typeof command !== 'string') return [];
  const typed = said('user', (excludeFromContext === true ? '!!' : '!') + command, 'command');
  const code = typeof exitCode === 'number' && exitCode !== 0 ? exitCode : undefined;
  const [text, failed] = [asText(output) ?? '', code !== undefined || cancelled === true];
  if (!detailed || (!text && !failed)) return typed;
  // Without a call's id, its failure would be the turn's.
  const callId = `!${String(timestamp)}`;
  return [...typed, { kind: 'result', callId, text, failed, exitCode: code, act: { tool: 'command' } }];
}
