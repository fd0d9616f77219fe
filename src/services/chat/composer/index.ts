export { composerRequest, isComposerRequest } from './composer-request';
export { ComposerService } from './composer-service';
export { ImageStore } from './image-store';
export { MentionSearch } from './mention-search';
export { TitleAndSuggestions } from './title-and-suggestions';
