/** From the host to the dashboard: show the Sessions tab, with the cursor in its search box. */
export interface FocusSearch {
  readonly type: 'focusSearch';
  /** Show the conversations that edited it. */
  readonly file?: string;
}
