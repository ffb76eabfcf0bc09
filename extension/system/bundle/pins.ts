import { join } from 'node:path';

/** In a copy of a build. While a link in it leads to a file, the copy is in use and is not deleted. */
export const PINS = 'pins';

export const pinOf = (build: string, name: string): string => join(build, PINS, name);
