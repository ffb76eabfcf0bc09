/** With Caps Lock, Num Lock or both, in the kitty protocol. */
const CTRL = [5, 69, 133, 197];

/** Ctrl+\ as a plain terminal sends it, under modifyOtherKeys, and under the kitty protocol. */
const SPELLINGS = new Set([
  '\x1c',
  '\x1b[27;5;92~',
  ...CTRL.flatMap((modifiers) => [`\x1b[92;${modifiers}u`, `\x1b[92;${modifiers}:1u`]),
]);

/** Where the key begins in this input, or -1. Inside a paste it is only text. */
export function findDetachKey(input: Buffer, wasPasting: boolean): number {
  const found = [...SPELLINGS].map((key) => input.indexOf(key)).filter((at) => at >= 0);
  const first = Math.min(...found);
  return found.length > 0 && !isPastingAfter(input.subarray(0, first), wasPasting) ? first : -1;
}

export function isPastingAfter(input: Buffer, wasPasting: boolean): boolean {
  const [start, end] = [input.lastIndexOf('\x1b[200~'), input.lastIndexOf('\x1b[201~')];
  return start === end ? wasPasting : start > end;
}
