// A message's content, where that is a text or a list of typed blocks.
import { asFields, asList, asText, type Fields } from './fields';

export type Blocks = readonly Fields[];

export function asBlocks(content: unknown): Blocks {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : asList(content).map(asFields);
}

export function textOf(blocks: Blocks): string {
  return blocks
    .flatMap((block) =>
      block.type === 'text' ? (asText(block.text) ?? []) : block.type === 'image' ? '[Image]' : [],
    )
    .join('\n');
}
