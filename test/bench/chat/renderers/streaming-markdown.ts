import { default_renderer, parser, parser_end, parser_write } from 'streaming-markdown';
import type { Mount } from './renderer';

export const mount: Mount = (element) => {
  const state = parser(default_renderer(element));
  return {
    update(_text, chunk, streaming) {
      parser_write(state, chunk);
      if (!streaming) parser_end(state);
    },
  };
};
