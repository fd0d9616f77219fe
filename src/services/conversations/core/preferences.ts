/** The user's settings for the composer, read afresh at each use. */
export interface ComposerPreferences {
  readonly suggestions: boolean;
  readonly titles: boolean;
  /** Writes titles and suggestions. Empty leaves the choice to us. */
  readonly sideModel: string;
  readonly mentionRunning: boolean;
}

/** For a process that nobody types into. */
export const NO_COMPOSER_FEATURES: ComposerPreferences = {
  suggestions: false,
  titles: false,
  sideModel: '',
  mentionRunning: false,
};
