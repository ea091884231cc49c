import { gzipSync } from 'node:zlib';
import { defineConfig } from 'vite';

/** The server sends these as they are, and so spends no time compressing. */
const gzip = {
  name: 'gzip',
  generateBundle: {
    order: 'post',
    handler(_options, bundle) {
      for (const { fileName, code, source } of Object.values(bundle)) {
        if (!/\.(js|css)$/.test(fileName)) continue;
        this.emitFile({ type: 'asset', fileName: `${fileName}.gz`, source: gzipSync(code ?? source) });
      }
    },
  },
};

export default defineConfig({
  base: './',
  plugins: [gzip],
  build: {
    outDir: '../dist/dashboard',
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    license: { fileName: 'LICENSES.md' },
    // The libraries' "use client" lines are for server rendering, which this app has none of.
    rolldownOptions: { onLog: (level, log, print) => log.code !== 'MODULE_LEVEL_DIRECTIVE' && print(level, log) },
  },
  server: {
    proxy: {
      '/graphql': { target: 'http://127.0.0.1:4000', ws: true },
      '/export': 'http://127.0.0.1:4000',
      '/auth': 'http://127.0.0.1:4000',
    },
  },
});
