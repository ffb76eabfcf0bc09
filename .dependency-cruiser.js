const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

/** A folder imports only from those after it. */
const LAYERS =
  'app driving doctor view handover attention teams snapshots changes usage threads messages launch worktrees keepAlive sessions hosts history terminals workspaces windows agents holder system'.split(
    ' ',
  );
const FRONT_ENDS = ['vscode', 'cli', 'mcp', 'background'];
/** Beside `app/` and `system/`, all that the editor's adapters may know. */
const PORTS = [
  'agents/(index|settings)',
  'changes/comments/port',
  'sessions/(apps|session)',
  'windows/(editor|promptWait|tabs)',
];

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
    ...LAYERS.map((layer, index) =>
      forbid(
        `${layer}-imports-only-downward`,
        { path: `^extension/${layer}/` },
        { path: `^extension/(${[...FRONT_ENDS, ...LAYERS.slice(0, index)].join('|')})/` },
      ),
    ),
    forbid(
      'every-folder-has-a-layer',
      { path: `^extension/(?!(${[...FRONT_ENDS, ...LAYERS].join('|')})/|main\\.ts$)` },
      {},
    ),
    forbid(
      'only-the-app-imports-the-view',
      { path: '^extension/(?!app/|view/)' },
      { path: '^(extension/view/|shared/view\\.ts$)' },
    ),
    forbid(
      'adapters-know-only-the-app-and-its-ports',
      { path: '^extension/vscode/' },
      { path: '^extension/', pathNot: `^extension/((vscode|app|system)/|(${PORTS.join('|')})\\.ts$)` },
    ),
    forbid(
      'vendors-stay-behind-the-agent-interface',
      { path: '^extension/(?!agents/)' },
      { path: '^extension/agents/[^/]+/' },
    ),
    forbid(
      'only-adapters-import-vscode',
      { pathNot: '^(test/|extension/(vscode/|main\\.ts$))' },
      { path: '^vscode$|@types/vscode/|^extension/vscode/' },
    ),
    forbid(
      'only-ui-imports-the-toolkit',
      { pathNot: '^webview/ui/' },
      { path: '@vscode/webview-ui-toolkit' },
    ),
    forbid('source-never-imports-tests', { pathNot: '^test/' }, { path: '^test/' }),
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
