import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default [
  { ignores: ['build*/'] },
  js.configs.recommended,
  { files: ['examples/crowd/*.js', 'tests/web/scrub_bench.js'], languageOptions: { globals: globals.browser } },
  ...typescript.configs.strict.map((config) => ({ ...config, files: ['**/*.ts'] })),
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
];
