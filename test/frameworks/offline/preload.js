// Ends the process before it connects to anything but loopback, so that no library's telemetry goes unseen.
import { Socket } from "node:net";

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const { host } = args.flat()[0];
  if (host === "127.0.0.1") return connect.apply(this, args);
  console.error(`tried to reach ${host}`);
  process.exit(70);
};
