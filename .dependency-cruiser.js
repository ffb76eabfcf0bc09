const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    {
      ...forbid('no-cycles-between-features', { path: '^extension/[^/]+$' }, { circular: true }),
      scope: 'folder',
    },
    forbid('no-unresolved', {}, { couldNotResolve: true, pathNot: '^vscode$' }),
    forbid('shared-stands-alone', { path: '^shared/' }, { path: '^(extension|webview)/' }),
    forbid('no-node-in-the-page', { path: '^(shared|webview)/' }, { dependencyTypes: ['core'] }),
    forbid('webview-sees-only-shared', { path: '^webview/' }, { path: '^extension/' }),
    forbid('extension-never-sees-webview', { path: '^extension/' }, { path: '^webview/' }),
    forbid('system-knows-no-feature', { path: '^extension/system/' }, { path: '^extension/(?!system/)' }),
    forbid(
      'agents-know-no-feature',
      { path: '^extension/agents/' },
      { path: '^extension/(?!system/|agents/)' },
    ),
    forbid(
      'vendors-stay-behind-the-agent-interface',
      { path: '^extension/(?!agents/)' },
      { path: '^extension/agents/[^/]+/' },
    ),
    forbid(
      'only-adapters-import-vscode',
      { pathNot: '^extension/(vscode/|main\\.ts$)' },
      { path: '^vscode$|@types/vscode/|^extension/vscode/' },
    ),
    forbid(
      'only-ui-imports-the-toolkit',
      { pathNot: '^webview/ui/' },
      { path: '@vscode/webview-ui-toolkit' },
    ),
    forbid('source-never-imports-tests', {}, { path: '^test/' }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default'],
    },
  },
};
