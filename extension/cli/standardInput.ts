import { WrongUsage } from './output';

/** Above the longest text that any command takes, at three bytes a character. */
export const MAX_INPUT_BYTES = 1024 * 1024;

export function inputTooLong(): WrongUsage {
  return new WrongUsage('Standard input is longer than 1 MB.');
}

/** Fails as soon as the input passes the limit. */
export async function readStandardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_INPUT_BYTES) throw inputTooLong();
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
