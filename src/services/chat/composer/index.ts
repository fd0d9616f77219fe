export { activeFileSchema, composerRequest, isComposerRequest } from './composer-request';
export { ComposerService, type CaptureReader } from './composer-service';
export { ImageStore } from './image-store';
export { MentionSearch } from './mention-search';
export { isOrdinaryFileIn } from './ordinary-file';
export { TitleAndSuggestions } from './title-and-suggestions';
