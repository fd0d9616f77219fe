// Load this before tsx. tsx would turn execa into CommonJS, which cannot resolve execa's ESM-only
// dependencies. Node itself can, and tsx then finds the result in the module cache.
require('execa');
