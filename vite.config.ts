import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

// Django's templates name these files, so they keep their names. The rest is hashed.
const STABLE = ["app.css", "auth.css", "tokens.css"];

export default defineConfig({
  root: "static",
  base: "./",
  plugins: [react()],
  build: {
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      input: {
        app: "static/src/main.tsx",
        auth: "static/src/styles/auth.css",
        tokens: "static/src/styles/theme.css",
      },
      output: {
        entryFileNames: "[name].js",
        assetFileNames: ({ names }) =>
          names.some((name) => STABLE.includes(name)) ? "[name][extname]" : "assets/[name]-[hash][extname]",
      },
    },
  },
});
