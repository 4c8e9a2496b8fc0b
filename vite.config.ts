import react from "@vitejs/plugin-react";
import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { defineConfig, type BuildEnvironmentOptions, type Plugin } from "vite";

// Django's templates name these files, so they keep their names. The rest is hashed.
const STABLE = ["app.css", "auth.css", "hosted.css", "tokens.css"];

// The server sends a file's .gz twin when there is one.
const precompress: Plugin = {
  name: "precompress",
  writeBundle({ dir }, bundle) {
    for (const [name, file] of Object.entries(bundle)) {
      const content = file.type === "chunk" ? file.code : file.source;
      if (/\.(js|css)$/.test(name)) writeFileSync(`${dir}/${name}.gz`, gzipSync(content, { level: 9 }));
    }
  },
};

const buildOf = (input: Record<string, string>): BuildEnvironmentOptions => ({
  cssTarget: ["chrome123", "firefox120", "safari17.5"],
  assetsInlineLimit: 0,
  chunkSizeWarningLimit: 1500, // A browser test holds the compressed size, which is what counts.
  rolldownOptions: {
    checks: { moduleLevelDirective: false },
    input,
    output: {
      entryFileNames: "[name].js",
      assetFileNames: ({ names }) =>
        names.some((name) => STABLE.includes(name)) ? "[name][extname]" : "assets/[name]-[hash][extname]",
    },
  },
});

export default defineConfig({
  root: "static",
  base: "./",
  plugins: [react(), precompress],
  builder: {},
  environments: {
    client: {
      build: buildOf({
        app: "static/src/main.tsx",
        auth: "static/src/styles/auth.css",
        tokens: "static/src/styles/theme.css",
      }),
    },
    // Built apart, since styles shared with the app would move to a file that no template names.
    hosted: {
      consumer: "client",
      build: { ...buildOf({ hosted: "static/src/hosted/main.tsx" }), emptyOutDir: false },
    },
    // Takes the place of django-unfold's own copy of Alpine, which needs eval.
    admin: {
      consumer: "client",
      build: {
        emptyOutDir: false,
        copyPublicDir: false,
        rolldownOptions: {
          input: "static/src/admin/alpine.ts",
          output: { format: "iife", entryFileNames: "unfold/js/alpine/alpine.js" },
        },
      },
    },
  },
});
