import type { Block } from '../../../system/lines';
import type { Reply } from '../../spending';

// Parsing every reply would take longer than all the rest of a count. Nearly all are spelt one way, with what is
// needed at the two ends of the line. A quote inside a text is escaped, so no text can pass for one of these keys.

const START =
  /^\{"parentUuid":[^,]*,"isSidechain":\w+,(?:"agentId":"\w+",)?"message":\{(?=[^{[]*?"id":"([\w-]+)")(?=[^{[]*?"model":"([\w.:/@-]+)")/;
const END =
  /"usage":\{"input_tokens":(\d+),"cache_creation_input_tokens":(\d+),"cache_read_input_tokens":(\d+),(?:"cache_creation":\{[^{}]*\},)?"output_tokens":(\d+)[,}].*?"type":"assistant","uuid":"[\w-]+","timestamp":"([\d:.TZ-]+)"/y;
const END_BYTES = 2048;

/** Undefined for any other line, which then has to be parsed. */
export function usualReplyIn({ bytes }: Block, head: string): Reply | undefined {
  const start = START.exec(head);
  if (!start) return undefined;
  const tail = bytes.toString('latin1', Math.max(0, bytes.length - END_BYTES));
  const from = (END.lastIndex = tail.lastIndexOf('"usage":{'));
  const end = END.exec(tail);
  if (!end || !tail.endsWith('}\n') || mayBeCopy(tail, from)) return undefined;
  const at = Date.parse(end[5] ?? '');
  if (Number.isNaN(at)) return undefined;
  return {
    id: start[1] ?? '',
    at,
    model: start[2],
    input: Number(end[1]),
    cacheWrite: Number(end[2]),
    cacheRead: Number(end[3]),
    output: Number(end[4]),
  };
}

/** `forkedFrom` and `requestSessionId`, each from a rare letter on, which is found faster. */
function mayBeCopy(text: string, from: number): boolean {
  return text.includes('From"', from) || text.includes('questSessionId"', from);
}
