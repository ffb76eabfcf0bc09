export const SHELL_TOOLS: ReadonlySet<unknown> = new Set(['Bash', 'PowerShell']);
export const EDIT_TOOLS: ReadonlySet<unknown> = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);
