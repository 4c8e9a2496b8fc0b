// The conformance suite listens on every interface, and has no option for that. Preloaded, this keeps it to loopback.
const { Server } = require("node:net");

const listen = Server.prototype.listen;

Server.prototype.listen = function (port, ...rest) {
  // `listen` with a host name looks it up first, and the suite reads its port straight after the call.
  const handle = require("node:net")._createServerHandle("127.0.0.1", port, 4);
  this.once("listening", () => console.error(`listening on ${this.address().address}`));
  return listen.call(this, handle, ...rest.filter((argument) => typeof argument === "function"));
};
