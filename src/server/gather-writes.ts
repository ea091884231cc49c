import type { Socket } from 'node:net';
import type { WebSocket } from 'ws';

/**
 * graphql-ws waits for each message to be written before it makes the next, which costs a system call for each update.
 * This gathers the messages of one turn of the event loop into one write, or until they fill the socket's buffer, and
 * makes it wait only for that.
 */
export function gatherWrites(webSocket: WebSocket, socket: Socket): void {
  const send = webSocket.send.bind(webSocket);
  webSocket.send = ((data: string, done: (error?: Error) => void): void => {
    if (socket.writableCorked === 0) {
      socket.cork();
      setImmediate(() => socket.uncork());
    }
    if (socket.writableNeedDrain) {
      send(data, done);
      socket.uncork();
    } else {
      send(data);
      done();
    }
  }) as WebSocket['send'];
}
