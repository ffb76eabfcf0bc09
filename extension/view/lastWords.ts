/** Made when first needed, since the first one takes several milliseconds. */
let sentences: Intl.Segmenter | undefined;

/** The last sentences of a reply, where it sums up or asks, as plain text: as many as fit, and at least one. */
export function lastWords(markdown: string, length: number): string | undefined {
  const plain = markdown.replace(/\[([^[\]]*)\]\([^()]*\)/g, '$1').replace(/\*\*|`/g, '');
  sentences ??= new Intl.Segmenter(undefined, { granularity: 'sentence' });
  let words = '';
  for (const { segment } of [...sentences.segment(plain)].reverse()) {
    if (words !== '' && words.length + segment.length > length) break;
    words = segment + words;
  }
  return words.trim() || undefined;
}
