// The conformance suite has no option for a header. Preloaded, this adds the token to each of its requests.
require("node:diagnostics_channel").subscribe("undici:request:create", ({ request }) => {
  request.addHeader("authorization", `Bearer ${process.env.FLOWYARD_TOKEN}`);
});
