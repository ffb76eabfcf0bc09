import type { Shell } from './shells';

// Each script passes what is typed in a variable, since on Windows cmd would read arguments again.
// The reply's first line is `words`, `files` or `folders`, and each further line is a candidate.
// Users save these scripts, so a later release must still understand them.

/** macOS has bash 3.2, without `compopt`. There, files are offered whenever nothing else is. */
const BASH = `# In ~/.bashrc: eval "$(ai-workspace completion bash)"
_ai_workspace() {
  local kind line
  COMPREPLY=()
  {
    read -r kind
    while IFS= read -r line; do COMPREPLY+=("$line"); done
  } < <(AI_WORKSPACE_TYPED=\${COMP_LINE:0:COMP_POINT} AI_WORKSPACE_REPLACED=$2 ai-workspace tab-pressed bash 2>/dev/null)
  case $kind in
    files) compopt -o default 2>/dev/null ;;
    folders) compopt -o dirnames 2>/dev/null ;;
  esac
  return 0
}
if type compopt >/dev/null 2>&1; then
  complete -F _ai_workspace ai-workspace
else
  complete -o default -F _ai_workspace ai-workspace
fi
`;

const ZSH = `# In ~/.zshrc, after compinit: eval "$(ai-workspace completion zsh)"
_ai_workspace() {
  local -a typed lines
  typed=("\${(@Q)words[1,CURRENT-1]}" "$PREFIX")
  lines=(\${(f)"$(AI_WORKSPACE_TYPED=\${(pj:\\x1f:)typed} ai-workspace tab-pressed zsh 2>/dev/null)"})
  case $lines[1] in
    files) compset -P 1 '--*='; _files ;;
    folders) compset -P 1 '--*='; _files -/ ;;
    words) shift lines; _describe ai-workspace lines ;;
    *) return 1 ;;
  esac
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i }
compdef _ai_workspace ai-workspace
`;

const FISH = `# In ~/.config/fish/config.fish: ai-workspace completion fish | source
function __ai_workspace
    type -q ai-workspace; or return
    set -l word (commandline -ct)
    set -lx AI_WORKSPACE_TYPED (string join \\x1f -- (commandline -opc) "$word")
    set -l lines (ai-workspace tab-pressed fish 2>/dev/null)
    switch "$lines[1]"
        case files
            # Fish offers files for a command that it does not know.
            complete -C "__ai_workspace_unknown $word"
        case folders
            __fish_complete_directories "$word"
        case words
            string join \\n -- $lines[2..]
    end
end
complete -c ai-workspace -f -a '(__ai_workspace)'
`;

/** PowerShell offers paths whenever nothing else is offered. */
const POWERSHELL = `# In $PROFILE: ai-workspace completion powershell | Out-String | Invoke-Expression
Register-ArgumentCompleter -Native -CommandName ai-workspace, ai-workspace.cmd -ScriptBlock {
  param($word, $command, $cursor)
  $parts = @($command.CommandElements | Where-Object { $_.Extent.StartOffset -lt $cursor })
  $typed = @($parts | ForEach-Object {
    if ($_ -is [Management.Automation.Language.StringConstantExpressionAst]) { $_.Value } else { $_.Extent.Text }
  })
  if ($parts[-1].Extent.EndOffset -lt $cursor) { $typed += '' }
  $code = Get-Variable LASTEXITCODE -Scope Global -ValueOnly -ErrorAction Ignore
  $env:AI_WORKSPACE_TYPED = $typed -join [char]31
  try {
    ai-workspace tab-pressed powershell 2>$null | Select-Object -Skip 1 | ForEach-Object {
      $text, $label, $tip = $_.Split(' ') | ForEach-Object { [Uri]::UnescapeDataString($_) }
      [Management.Automation.CompletionResult]::new($text, $label, 'ParameterValue', $tip)
    }
  } catch {
  } finally {
    $env:AI_WORKSPACE_TYPED = $null
    $global:LASTEXITCODE = $code
  }
}
`;

export const SCRIPTS: Readonly<Record<Shell, string>> = {
  bash: BASH,
  zsh: ZSH,
  fish: FISH,
  powershell: POWERSHELL,
};
