/** An agent's own editor extension, by the commands that drive it. None of them is a documented interface. */
export interface EditorApp {
  readonly extensionId: string;
  /** Shows its side view. */
  readonly viewCommand: string;
  readonly newCommand?: string;
  readonly tabs?: {
    /** Part of its tabs' view type. */
    readonly viewType: string;
    /** Takes a session id and shows that session's tab. If there is none, it starts the session in a new one. */
    readonly openCommand: string;
  };
}
