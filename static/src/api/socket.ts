import ReconnectingWebSocket from "partysocket/ws";
import { WORKSPACE } from "./workspace";

const ACCESS_CHANGED = 4403;

/** Fires `change` when the server says that the user's access is not what it was. */
export const access = new EventTarget();

interface Listener<Frame> {
  /** Asked again at each reconnection. */
  path: () => string;
  onFrame: (frame: Frame) => void;
  onConnection?: (connected: boolean) => void;
}

/** Keeps a websocket open until the returned function is called. */
export function listen<Frame>({ path, onFrame, onConnection }: Listener<Frame>): () => void {
  const socket = new ReconnectingWebSocket(() => addressOf(path()), null, {
    minReconnectionDelay: 500,
    maxReconnectionDelay: 4000,
  });
  socket.onmessage = (message) => onFrame(JSON.parse(message.data as string) as Frame);
  socket.onopen = () => onConnection?.(true);
  socket.onclose = ({ code }) => {
    if (code === ACCESS_CHANGED) access.dispatchEvent(new Event("change"));
    onConnection?.(false);
  };
  return () => {
    socket.onmessage = socket.onopen = socket.onclose = null;
    socket.close();
  };
}

function addressOf(path: string): string {
  const url = new URL(path, location.origin.replace(/^http/, "ws"));
  url.searchParams.set("workspace", WORKSPACE);
  return url.href;
}
