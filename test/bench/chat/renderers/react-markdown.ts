import { createElement } from 'react';
import Markdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { inReact } from './in-react';

const remarkPlugins = [remarkGfm];

export const mount = inReact((text) => createElement(Markdown, { remarkPlugins }, text));
