import ReconnectingWebSocket from "partysocket/ws";

interface Listener<Frame> {
  /** Asked again at each reconnection. */
  path: () => string;
  onFrame: (frame: Frame) => void;
  onConnection?: (connected: boolean) => void;
}

/** Keeps a websocket open until the returned function is called. */
export function listen<Frame>({ path, onFrame, onConnection }: Listener<Frame>): () => void {
  const socket = new ReconnectingWebSocket(() => location.origin.replace(/^http/, "ws") + path(), null, {
    minReconnectionDelay: 500,
    maxReconnectionDelay: 4000,
  });
  socket.onmessage = (message) => onFrame(JSON.parse(message.data as string) as Frame);
  socket.onopen = () => onConnection?.(true);
  socket.onclose = () => onConnection?.(false);
  return () => {
    socket.onmessage = socket.onopen = socket.onclose = null;
    socket.close();
  };
}
