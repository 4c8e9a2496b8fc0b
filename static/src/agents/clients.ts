// What each MCP client must be told, and where.

interface Client {
  name: string;
  where: string;
  lines: (address: string, token: string) => string;
}

const json = (value: unknown) => JSON.stringify(value, null, 2);
const remote = (address: string, token: string) => ({
  url: `${address}/mcp`,
  headers: { Authorization: `Bearer ${token}` },
});

export const CLIENTS = {
  claude: {
    name: "Claude Code",
    where: "Run this in a terminal, then start Claude Code.",
    lines: (address, token) =>
      `claude mcp add --transport http --scope user flowyard ${address}/mcp --header "Authorization: Bearer ${token}"`,
  },
  cursor: {
    name: "Cursor",
    where: "Add this to ~/.cursor/mcp.json.",
    lines: (address, token) => json({ mcpServers: { flowyard: remote(address, token) } }),
  },
  code: {
    name: "VS Code",
    where: "Run “MCP: Open User Configuration” from the command palette, and add this.",
    lines: (address, token) => json({ servers: { flowyard: { type: "http", ...remote(address, token) } } }),
  },
  codex: {
    name: "Codex",
    where: "Add this to ~/.codex/config.toml.",
    lines: (address, token) =>
      `[mcp_servers.flowyard]\nurl = "${address}/mcp"\nhttp_headers = { Authorization = "Bearer ${token}" }`,
  },
  stdio: {
    name: "Other",
    where:
      "For Claude Desktop and any client that starts a program. Install Flowyard on that machine, and give the program’s full path if the client does not find it.",
    lines: (address, token) =>
      json({
        mcpServers: {
          flowyard: { command: "flowyard", args: ["mcp"], env: { FLOWYARD_URL: address, FLOWYARD_TOKEN: token } },
        },
      }),
  },
} satisfies Record<string, Client>;

export type ClientKey = keyof typeof CLIENTS;
