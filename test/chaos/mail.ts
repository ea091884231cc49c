import { once } from 'node:events';
import { SMTPServer } from 'smtp-server';

/** A loopback mail server that can go down and come back on the same port. */
export async function startMailServer() {
  let server: SMTPServer;
  const mail = {
    port: 0,
    received: 0,
    async start() {
      server = new SMTPServer({
        authOptional: true,
        disabledCommands: ['STARTTLS'],
        disableReverseLookup: true,
        closeTimeout: 1,
        onData: (stream, _session, done) => void stream.resume().on('end', () => (mail.received++, done())),
      });
      server.on('error', () => {});
      await once(server.listen(mail.port, '127.0.0.1'), 'listening');
      mail.port = server.server.address().port;
    },
    stop: () => new Promise((resolve) => server.close(resolve)),
  };
  await mail.start();
  return mail;
}
