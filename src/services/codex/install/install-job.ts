export type InstallProgress =
  | { readonly step: 'waiting'; readonly holder: string }
  | { readonly step: 'downloading'; readonly version: string; readonly bytes: number; readonly size: number }
  | {
      readonly step:
        'finding' | 'verifying' | 'unpacking' | 'proving' | 'publishing' | 'recording' | 'pruning';
    };

export interface InstallJob {
  readonly signal: AbortSignal;
  readonly report: (progress: InstallProgress) => void;
}
