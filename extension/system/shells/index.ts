export type { Command } from './command';
export { shellKindOf, type ShellKind } from './kind';
export { commandLineFor, commandLineInFolder } from './line';
