/** esbuild's options for KaTeX's styles, which a page adds with its first formula. Every browser takes WOFF2. */
export const FORMULA_STYLES = {
  entryPoints: { katex: 'katex/dist/katex.css' },
  bundle: true,
  assetNames: 'fonts/[name]',
  loader: { '.woff2': 'file', '.woff': 'empty', '.ttf': 'empty' },
};
