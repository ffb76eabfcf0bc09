const LARGE_BYTES = 256 * 1024;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
/** How a JSON string of base64 begins, bare or as a data URL. */
const BLOB_START = /^(data:[\w/+.-]+;base64,)?[\w+/]{200}/;
const BLOB_KEYS = ['"data":"', '"base64":"', '"image_url":"'];

/** A line of JSON with its embedded images emptied. Decoded and parsed, they take six times their size. */
export function withoutBlobs(line: Buffer): Buffer {
  return line.length < LARGE_BYTES ? line : BLOB_KEYS.reduce(emptyValuesOf, line);
}

function emptyValuesOf(line: Buffer, key: string): Buffer {
  const kept: Buffer[] = [];
  let keptUpTo = 0;
  for (let found = line.indexOf(key); found >= 0; found = line.indexOf(key, found + key.length)) {
    const start = found + key.length;
    if (!BLOB_START.test(line.toString('latin1', start, start + 300))) continue;
    const end = line.indexOf(QUOTE, start);
    if (end - start < LARGE_BYTES || line[end - 1] === BACKSLASH) continue;
    kept.push(line.subarray(keptUpTo, start));
    keptUpTo = end;
  }
  return keptUpTo === 0 ? line : Buffer.concat([...kept, line.subarray(keptUpTo)]);
}
