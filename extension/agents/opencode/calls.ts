import { asFields, asText, type Fields } from '../fields';

/** A part of type `tool`. It is rewritten as the call goes on, and so holds its result too. */
export interface ToolCall {
  readonly tool: string;
  readonly input: Fields;
  readonly metadata: Fields;
  /** One that waits for permission is `running` too. */
  readonly status: 'running' | 'completed' | 'error' | 'refused';
  /** Its output or its error. Of a refusal, the reason that the user gave. */
  readonly text: string;
  /** A rule refused it, and not the user. */
  readonly isForbidden: boolean;
  readonly time: Fields;
}

const REFUSED =
  /^(?:Error: )?The user (?:rejected permission|dismissed this question)(?:.*? feedback: (.*))?/s;
const FORBIDDEN = /^(?:Error: )?The user has specified a rule which prevents/;

/** Undefined for any other part, and while the model is still writing the call. */
export function toolCallIn(part: Fields | undefined): ToolCall | undefined {
  const { status, input, metadata, output, error, time } = asFields(part?.state);
  if (part?.type !== 'tool' || (status !== 'running' && status !== 'completed' && status !== 'error'))
    return undefined;
  const failure = asText(error) ?? '';
  const refusal = REFUSED.exec(failure);
  return {
    tool: asText(part.tool) ?? '',
    input: asFields(input),
    metadata: asFields(metadata),
    status: refusal ? 'refused' : status,
    text: refusal ? (refusal[1] ?? '') : (asText(output) ?? failure),
    isForbidden: FORBIDDEN.test(failure),
    time: asFields(time),
  };
}
