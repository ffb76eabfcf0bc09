export type Activity =
  | { readonly state: 'idle' }
  | { readonly state: 'working'; readonly unanswered?: boolean }
  | {
      readonly state: 'waiting';
      readonly on: 'permission' | 'question' | 'dialog';
      readonly uncertain?: boolean;
    }
  | { readonly state: 'error'; readonly reason?: string };
