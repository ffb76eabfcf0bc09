export function sizeInWords(bytes: number): string {
  const [unit, amount] =
    bytes < 1e6
      ? ['kilobyte', Math.ceil(bytes / 1e3)]
      : bytes < 1e9
        ? ['megabyte', bytes / 1e6]
        : ['gigabyte', bytes / 1e9];
  return new Intl.NumberFormat(undefined, { style: 'unit', unit, maximumFractionDigits: 1 }).format(amount);
}
