import { createElement } from 'react';
import { Streamdown } from 'streamdown';
import { inReact } from './in-react';

export const mount = inReact((text, isAnimating) => createElement(Streamdown, { isAnimating }, text));
